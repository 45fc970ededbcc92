#pragma once

#include "base/samples.hpp"
#include "io/codecs.hpp"

#include <cmath>
#include <limits>
#include <span>

// Arithmetic on the samples of a picture in host memory.
namespace cloom::detail::io {

/// A sample of type f16.
class Half {
public:
    Half() = default;
    explicit Half(double value) { store_sample(Type::f16, value, &bits_); }
    explicit operator double() const;

private:
    std::uint16_t bits_ = 0;
};

/// The value of a float that has so many bits of exponent and of fraction, after its sign.
double short_float(std::uint32_t bits, int exponent_bits, int fraction_bits);

/// Calls `use` with a sample of the C++ type that stands for `type`.
template <class Use>
void with_sample_type(Type type, const Use& use) {
    switch (type) {
        case Type::boolean:
        case Type::u8: return use(std::uint8_t{});
        case Type::i8: return use(std::int8_t{});
        case Type::u16: return use(std::uint16_t{});
        case Type::i16: return use(std::int16_t{});
        case Type::u32: return use(std::uint32_t{});
        case Type::i32: return use(std::int32_t{});
        case Type::i64: return use(std::int64_t{});
        case Type::f16: return use(Half{});
        case Type::f32: return use(float{});
        case Type::f64: return use(double{});
    }
}

/// Rounds half up, and saturates.
template <class T>
T to_sample(double value) {
    if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        if (value >= static_cast<double>(Limits::max())) return Limits::max();
        return static_cast<T>(std::floor(std::max(value, static_cast<double>(Limits::min())) + 0.5));
    } else {
        return static_cast<T>(value);
    }
}

template <class T, class Void>
auto samples_of(const BasicView<Void>& view, std::int64_t row) {
    using Sample = std::conditional_t<std::is_const_v<Void>, const T, T>;
    return std::span(reinterpret_cast<Sample*>(row_of(view, row)), view.row_bytes() / sizeof(T));
}

/// The largest number of so many bits.
inline double white_of_bits(int bits) {
    return std::ldexp(1, bits) - 1;
}

/// Fills the target from the top left of a source of the same type. One channel is repeated, and further
/// channels are left out.
void copy_channels(const ConstView& source, const View& target);

/// Multiplies each sample.
void scale_samples(const View& image, double factor);

/// Between straight alpha and colours that have been multiplied by it. Both take four channels.
void divide_by_alpha(const View& image);
void multiply_by_alpha(const View& image);

/// An image in memory of its own, with no gap between rows.
class CLOOM_API HostPicture {
public:
    HostPicture(Type type, const Shape& shape);
    /// A copy.
    explicit HostPicture(const ConstView& image);

    View view() { return {bytes_.data(), type_, shape_}; }

private:
    Type type_;
    Shape shape_;
    std::vector<unsigned char> bytes_;
};

}  // namespace cloom::detail::io
