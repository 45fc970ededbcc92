#include "io/pixels.hpp"

namespace cloom::detail::io {
namespace {

/// Replaces each colour that is not opaque by what `weighed` makes of it, its alpha and white.
template <class Weighed>
void weigh_by_alpha(const View& image, const Weighed& weighed) {
    const double white = white_of(image.type);
    with_sample_type(image.type, [&]<class T>(T) {
        for (std::int64_t y = 0; y < image.shape.height; ++y) {
            const std::span<T> row = samples_of<T>(image, y);
            for (std::size_t i = 0; i < row.size(); i += 4) {
                const auto alpha = static_cast<double>(row[i + 3]);
                for (std::size_t c = i; c < i + 3 && alpha != white; ++c)
                    row[c] = to_sample<T>(weighed(static_cast<double>(row[c]), alpha, white));
            }
        }
    });
}

}  // namespace

double short_float(std::uint32_t bits, int exponent_bits, int fraction_bits) {
    const int largest = (1 << exponent_bits) - 1;
    const int exponent = static_cast<int>(bits >> fraction_bits) & largest;
    const double fraction = std::ldexp(bits & ((1U << fraction_bits) - 1), -fraction_bits);
    const double size = exponent == largest ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                                            : std::ldexp(fraction + (exponent > 0 ? 1 : 0),
                                                         std::max(exponent, 1) - largest / 2);
    return (bits >> (exponent_bits + fraction_bits) & 1U) != 0 ? -size : size;
}

Half::operator double() const {
    return short_float(bits_, 5, 10);
}

void copy_channels(const ConstView& source, const View& target) {
    const std::size_t size = size_of(target.type);
    const int from = source.shape.channels, to = target.shape.channels;
    for (std::int64_t y = 0; y < target.shape.height; ++y) {
        if (from == to) std::copy_n(row_of(source, y), target.row_bytes(), row_of(target, y));
        for (std::int64_t i = 0; from != to && i < target.shape.width * to; ++i)
            std::copy_n(row_of(source, y) + (i / to * from + i % to % from) * size, size,
                        row_of(target, y) + i * size);
    }
}

void scale_samples(const View& image, double factor) {
    with_sample_type(image.type, [&]<class T>(T) {
        for (std::int64_t y = 0; y < image.shape.height; ++y) {
            for (T& sample : samples_of<T>(image, y))
                sample = to_sample<T>(static_cast<double>(sample) * factor);
        }
    });
}

void divide_by_alpha(const View& image) {
    weigh_by_alpha(image, [](double colour, double alpha, double white) {
        return alpha > 0 ? colour * white / alpha : 0;
    });
}

void multiply_by_alpha(const View& image) {
    weigh_by_alpha(image, [](double colour, double alpha, double white) { return colour * alpha / white; });
}

HostPicture::HostPicture(Type type, const Shape& shape)
    : type_(type), shape_(shape), bytes_(static_cast<std::size_t>(shape.samples()) * size_of(type)) {}

HostPicture::HostPicture(const ConstView& image) : HostPicture(image.type, image.shape) {
    copy_channels(image, view());
}

}  // namespace cloom::detail::io
