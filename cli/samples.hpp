#pragma once

#include "labels.hpp"

#include <cloom/image.hpp>

#include <string>

namespace cloom::cli {

/// An image's samples, read back from the device.
struct HostImage {
    explicit HostImage(const Image& image);

    View view() { return {bytes.data(), type, shape}; }
    double at(std::int64_t index) const;

    Type type;
    Shape shape;
    std::vector<std::byte> bytes;
};

/// The samples as numbers, a line for each image of the batch, or for each pixel if there are several
/// channels.
std::string to_text(const HostImage& image);

/// Each sample as a number.
std::vector<std::string> to_words(const HostImage& image);

/// The samples as nested arrays, in the shape that NumPy shows. What is not finite is null. With `labels`,
/// indices become names.
std::string to_json_text(const Image& image, const Labels* labels = nullptr);

}  // namespace cloom::cli
