#pragma once

#include <cloom/image.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace cloom {

/// How a file is read.
struct LoadOptions {
    /// The default device if empty.
    std::optional<Device> device = {};
    /// A picture whose header declares more pixels is refused before it is decoded.
    std::int64_t max_pixels = std::int64_t{1} << 28;
    /// If not 0, a JPEG comes at 1/2, 1/4 or 1/8 of its size, as far as its longer side keeps so many pixels.
    /// That is much faster.
    int shrink_to = 0;
    /// Gives the file's own numbers: they are not scaled to the type's white, and not divided by alpha.
    bool as_stored = false;
};

/// A picture with its colour profile.
struct Photo {
    Image image;
    /// The bytes of its colour profile; empty if it has none.
    std::string icc_profile;
};

/// Reads a picture, or a .npy or .cube file. Formats are told apart by content. The picture comes upright, at
/// its own depth, in RGB(A) order, with straight alpha. Of an animation or several pages, it is the first.
CLOOM_API Image load(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same, with the colour profile.
CLOOM_API Photo load_photo(const std::filesystem::path& path, const LoadOptions& options = {});

/// What a file says about its colours, in FFmpeg's words for the codes of ITU-T H.273, such as "bt709",
/// "bt2020nc" or "arib-std-b67". The range is "limited" or "full". Each is empty if the file does not say.
struct ColorTags {
    std::string matrix = {};
    std::string range = {};
    std::string primaries = {};
    std::string transfer = {};
};

/// What a camera or an editor has noted about a picture. It describes the picture as `load` gives it, so its
/// orientation is upright.
struct Metadata {
    /// The bytes of an EXIF block, from its TIFF header on, without its thumbnail.
    std::string exif = {};
    /// The text of an XMP packet.
    std::string xmp = {};
    /// Pixels per inch; 0 if the file does not say.
    double x_dpi = 0;
    double y_dpi = 0;
};

/// What a picture or a video is.
struct FileInfo {
    /// Such as "PNG" or "Y4M"; for any other video, its codec, such as "h264".
    std::string format = {};
    /// Of the image or the frames, as cloom gives them.
    Type type = Type::u8;
    Shape shape = {};
    /// Frames or pages; 0 for a pipe, which cannot be counted ahead.
    std::int64_t frames = 1;
    /// A video's average frames a second; 0 for a picture.
    double rate = 0;
    /// The width of a video's pixel over its height; 0 if the file does not say.
    double pixel_aspect = 0;
    ColorTags color = {};
    Metadata metadata = {};
    /// What cloom does to the stored samples, a phrase for each step. The words may change between releases.
    std::vector<std::string> on_load = {};
};

/// Describes a file, with no device and whatever its size. It does not look for damage among the pixels.
CLOOM_API FileInfo file_info(const std::filesystem::path& path, const LoadOptions& options = {});

/// How a file is written.
struct SaveOptions {
    /// 1 to 100. If empty, JPEG and HEIC take 95, and WebP, AVIF and JPEG XL are lossless.
    std::optional<int> quality = {};
    /// Stored if the format has a place for it, and if it suits the image: gray for gray, RGB for colour.
    std::string icc_profile = {};
    /// A format that has no place for its EXIF or XMP is an error.
    Metadata metadata = {};
    /// AVIF and HEIC store its primaries and its transfer.
    ColorTags color = {};
};

/// Writes the format that the extension names. The file is replaced whole or left as it was.
CLOOM_API void save(const Image& image, const std::filesystem::path& path, const SaveOptions& options = {});

}  // namespace cloom
