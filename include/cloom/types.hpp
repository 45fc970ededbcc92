#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cloom {

/// The type of one sample.
enum class Type { u8, i8, u16, i16, u32, i32, f16, f32, i64, f64 };

/// Bytes in one sample.
std::size_t size_of(Type type);

/// The type as pipelines spell it, such as "u8".
std::string_view name_of(Type type);

/// The sample type that a C++ number has.
template <class T>
constexpr Type type_of() {
    static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8 &&
                      (sizeof(T) < 8 || std::is_signed_v<T>),
                  "cloom has no such sample type");
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::f32 : Type::f64;
    if (sizeof(T) == 1) return std::is_signed_v<T> ? Type::i8 : Type::u8;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? Type::i16 : Type::u16;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? Type::i32 : Type::u32;
    return Type::i64;
}

/// What a window sees outside the image `abcd`.
enum class Border {
    reflect101,  ///< `dcb|abcd|cba`
    reflect,     ///< `cba|abcd|dcb`
    replicate,   ///< `aaa|abcd|ddd`
    wrap,        ///< `bcd|abcd|abc`
    constant,    ///< `border_value` everywhere
};

/// A width and a height. One number makes a square.
struct Size {
    Size(int side) : width(side), height(side) {}
    Size(int columns, int rows) : width(columns), height(rows) {}

    int width;
    int height;
};

/// The extent of an image, an array or a batch of images.
struct Shape {
    enum Axis : unsigned { batch_axis = 1U, row_axis = 2U, column_axis = 4U, channel_axis = 8U };

    std::int64_t width = 1;
    std::int64_t height = 1;
    int channels = 1;
    std::int64_t batch = 1;
    /// The axes that `dims` lists even when their length is 1.
    unsigned kept_axes = row_axis | column_axis;
    /// For an NCHW tensor, its C; otherwise 0. It lies in memory as a batch of N * C images of one channel.
    int planes = 0;

    /// Reads a NumPy shape: (n), (h, w), (h, w, c) or (n, h, w, c).
    static Shape from_dims(std::span<const std::int64_t> dims);

    /// The shape as NumPy shows it.
    std::vector<std::int64_t> dims() const;

    std::int64_t samples() const { return width * height * channels * batch; }

    bool operator==(const Shape& other) const {
        return width == other.width && height == other.height && channels == other.channels &&
               batch == other.batch;
    }
};

/// Samples in host memory, which the view does not own. Channels are interleaved, and the images of a
/// batch follow each other as further rows.
template <class Void>
struct BasicView {
    Void* data = nullptr;
    Type type = Type::u8;
    Shape shape;
    /// Bytes from one row to the next; 0 for rows with no gap.
    std::size_t row_stride = 0;

    std::size_t row_bytes() const {
        return static_cast<std::size_t>(shape.width * shape.channels) * size_of(type);
    }
    std::size_t pitch() const { return row_stride != 0 ? row_stride : row_bytes(); }

    operator BasicView<const void>() const
        requires(!std::is_const_v<Void>)
    {
        return {data, type, shape, row_stride};
    }
};

using View = BasicView<void>;
using ConstView = BasicView<const void>;

}  // namespace cloom
