#pragma once

#include <cloom/image.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace cloom {

struct LoadOptions {
    /// The default device if empty.
    std::optional<Device> device = {};
    /// A picture whose header declares more pixels is refused before it is decoded.
    std::int64_t max_pixels = std::int64_t{1} << 28;
    /// If not 0, a JPEG comes at 1/2, 1/4 or 1/8 of its size, as far as its longer side keeps so many pixels.
    /// That is much faster.
    int shrink_to = 0;
};

struct Photo {
    Image image;
    /// The bytes of its colour profile; empty if it has none.
    std::string icc_profile;
};

/// Reads a PNG, JPEG, TIFF, WebP, BMP, PNM, .npy or .cube file, told apart by content. The picture comes
/// upright, at its own depth, in RGB(A) order. Of an animation or several pages, it is the first.
CLOOM_API Image load(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same, with the colour profile.
CLOOM_API Photo load_photo(const std::filesystem::path& path, const LoadOptions& options = {});

struct SaveOptions {
    /// 1 to 100, for JPEG and WebP. If empty, JPEG takes 95 and WebP is lossless.
    std::optional<int> quality = {};
    /// Stored if the format has a place for it, and if it suits the image: gray for gray, RGB for colour.
    std::string icc_profile = {};
};

/// Writes the format that the extension names. The file is replaced whole or left as it was.
CLOOM_API void save(const Image& image, const std::filesystem::path& path, const SaveOptions& options = {});

}  // namespace cloom
