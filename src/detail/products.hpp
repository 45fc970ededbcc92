#pragma once

#include "cloom/image.hpp"

#include <array>
#include <optional>
#include <string>

// The product core, for libraries that lay their arrays out themselves.
namespace cloom::detail {

using Dims = std::vector<std::int64_t>;

/// Such as "(2, 3)", as NumPy prints a shape.
CLOOM_API std::string describe_dims(const Dims& dims);

/// The shape that two broadcast to; nothing if they do not.
CLOOM_API std::optional<Dims> broadcast_dims(const Dims& first, const Dims& second);

CLOOM_API std::int64_t count_of(const Dims& dims);

/// The same samples in the same order, copied into another layout.
CLOOM_API Image reshaped(const Image& image, const Shape& shape);

/// A batch of matrices that lie one below the other, in an image of one channel.
struct Matrices {
    Image rows;
    Dims batch;
    /// Of one matrix, as it lies in memory.
    std::int64_t height, width;
    /// For an operand: whether the axis that is summed over runs along its rows.
    bool is_depth_across = true;

    std::int64_t depth() const { return is_depth_across ? width : height; }
    std::int64_t outer() const { return is_depth_across ? height : width; }
};

/// The products of operands that broadcast to `batch`, one below the other. Sums of f16 stay f32.
CLOOM_API Image multiply_matrices(Matrices left, Matrices right, const Dims& batch);

/// Windows that slide over volumes, which lie in memory with a row of channels for each pixel. Each member
/// has x, y and z.
struct Patches {
    using Triple = std::array<int, 3>;

    Triple input{1, 1, 1}, output{1, 1, 1}, window{1, 1, 1}, stride{1, 1, 1}, dilation{1, 1, 1};
    /// The padding.
    Triple before{}, after{};

    static std::int64_t count(const Triple& sides) { return std::int64_t{sides[0]} * sides[1] * sides[2]; }

    /// What a kernel reads as a `Patches` of patches.cl, which takes `channels` from each pixel.
    std::vector<int> table(int channels) const {
        std::vector<int> all;
        for (const Triple& each : {input, output, window, stride, dilation, before, after})
            all.insert(all.end(), {each[0], each[1], each[2], channels});
        return all;
    }
};

struct Convolution {
    Patches patches;
    int groups = 1;
    /// Each input pixel spreads over a patch of the output.
    bool is_transposed = false;
};

/// A convolution as a product whose left operand is gathered as it is loaded. `weights` has a matrix for each
/// group, with a row for each tap and input channel, and `bias` is a row. Sums of f16 stay f32.
CLOOM_API Image convolve(const Image& pixels, const Image& weights, const std::optional<Image>& bias,
                         const Convolution& convolution);

}  // namespace cloom::detail
