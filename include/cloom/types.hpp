#pragma once

#include <cloom/export.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cloom {

/// The type of one sample. A `boolean` is a byte of 0 or 1, which pipelines call "bool".
enum class Type { u8, i8, u16, i16, u32, i32, f16, f32, i64, f64, boolean };

/// Bytes in one sample.
CLOOM_API std::size_t size_of(Type type);

/// The type as pipelines spell it, such as "u8".
CLOOM_API std::string_view name_of(Type type);

/// The sample type that a C++ number has.
template <class T>
constexpr Type type_of() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8 && (sizeof(T) < 8 || std::is_signed_v<T>),
                  "cloom has no such sample type");
    if (std::is_same_v<T, bool>) return Type::boolean;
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
    /// From the side of a square, or from a width and a height.
    Size(int side) : width(side), height(side) {}
    Size(int columns, int rows) : width(columns), height(rows) {}

    int width;
    int height;
};

/// The extent of a tensor. An image, an array of one axis and a batch of images are tensors with a pixel
/// layout. Any other is a plain tensor, which lies in memory as rows of its last axis, with one channel.
struct CLOOM_API Shape {
    enum Axis : unsigned { batch_axis = 1U, row_axis = 2U, column_axis = 4U, channel_axis = 8U };

    std::int64_t width = 1;
    std::int64_t height = 1;
    int channels = 1;
    std::int64_t batch = 1;
    /// The axes that `dims` lists even when their length is 1.
    unsigned kept_axes = row_axis | column_axis;
    /// For an NCHW tensor, its C; otherwise 0. It lies in memory as a batch of N * C images of one channel.
    int planes = 0;
    /// A plain tensor's number of axes, and their lengths. The rank is -1 for a pixel layout.
    int tensor_rank = -1;
    std::array<std::int64_t, 8> tensor_dims = {};

    /// Reads a NumPy shape of up to 8 axes. (n), (h, w), and (h, w, c) or (n, h, w, c) with up to 4 channels
    /// get a pixel layout.
    static Shape from_dims(std::span<const std::int64_t> dims);

    /// The shape as NumPy shows it.
    std::vector<std::int64_t> dims() const;

    /// Whether it has no pixel layout.
    bool is_plain_tensor() const { return tensor_rank >= 0; }

    /// The number of samples in all.
    std::int64_t samples() const { return width * height * channels * batch; }

    /// Whether they have the same extent. It does not matter which axes of length 1 they keep.
    bool operator==(const Shape& other) const {
        return width == other.width && height == other.height && channels == other.channels &&
               batch == other.batch && tensor_rank == other.tensor_rank && tensor_dims == other.tensor_dims;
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

    /// The bytes of the samples in one row.
    std::size_t row_bytes() const {
        return static_cast<std::size_t>(shape.width * shape.channels) * size_of(type);
    }
    /// The bytes from one row to the next.
    std::size_t pitch() const { return row_stride != 0 ? row_stride : row_bytes(); }

    /// A view for writing also serves for reading.
    operator BasicView<const void>() const
        requires(!std::is_const_v<Void>)
    {
        return {data, type, shape, row_stride};
    }
};

using View = BasicView<void>;
using ConstView = BasicView<const void>;

}  // namespace cloom
