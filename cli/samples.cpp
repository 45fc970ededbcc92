#include "samples.hpp"

#include <cloom/ops.hpp>

#include <fmt/format.h>

#include <cstring>

namespace cloom::cli {
namespace {

template <class T>
std::string lines_of(const HostImage& image) {
    const auto line =
        static_cast<std::size_t>(image.shape.channels > 1 ? image.shape.channels : image.shape.width);
    std::vector<T> samples(image.bytes.size() / sizeof(T));
    std::memcpy(samples.data(), image.bytes.data(), image.bytes.size());
    std::string text;
    for (std::size_t i = 0; i < samples.size(); ++i)
        text += fmt::format("{}{}", +samples[i], (i + 1) % line == 0 ? '\n' : ' ');
    return text;
}

}  // namespace

HostImage::HostImage(const Image& image)
    : type(image.type()),
      shape(image.shape()),
      bytes(static_cast<std::size_t>(shape.samples()) * size_of(type)) {
    image.read(view());
}

std::string to_text(const HostImage& image) {
    switch (image.type) {
        case Type::u8: return lines_of<std::uint8_t>(image);
        case Type::i8: return lines_of<std::int8_t>(image);
        case Type::u16: return lines_of<std::uint16_t>(image);
        case Type::i16: return lines_of<std::int16_t>(image);
        case Type::u32: return lines_of<std::uint32_t>(image);
        case Type::i32: return lines_of<std::int32_t>(image);
        case Type::i64: return lines_of<std::int64_t>(image);
        case Type::f32: return lines_of<float>(image);
        case Type::f64: return lines_of<double>(image);
        case Type::f16: break;
    }
    return lines_of<float>(
        HostImage(convert(Image(ConstView{image.bytes.data(), image.type, image.shape}), Type::f32)));
}

}  // namespace cloom::cli
