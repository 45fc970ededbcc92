#pragma once

#include <cloom/image.hpp>

#include <filesystem>

namespace cloom {

/// Reads a PNG, JPEG, .npy or .cube file, told apart by content. Channels come in RGB(A) order.
Image load(const std::filesystem::path& path, const Device& device = {});

/// Writes the format that the extension names. The file is replaced whole or left as it was.
void save(const Image& image, const std::filesystem::path& path);

}  // namespace cloom
