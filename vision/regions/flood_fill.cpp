#include "internal/filler.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

struct Tolerance {
    std::array<float, 4> below, above;
    bool is_from_seed;
    /// 1 if pixels are joined by their corners too, and else 0.
    int reach;
};

std::array<float, 4> for_channels(const char* name, const ImageOrNumbers& given, const Image& src) {
    const auto* number = std::get_if<double>(&given.value);
    const auto* list = std::get_if<List>(&given.value);
    const std::vector<double> numbers = number != nullptr ? std::vector{*number}
                                        : list != nullptr ? list->numbers
                                                          : std::vector<double>();
    if ((numbers.size() != 1 && std::ssize(numbers) != src.shape().channels) || std::ranges::min(numbers) < 0)
        refuse_argument(name, "{} must be one number from 0 on, or one for each channel", name);
    std::array<float, 4> all{};
    for (std::size_t c = 0; c < all.size(); ++c) all[c] = static_cast<float>(numbers[c % numbers.size()]);
    return all;
}

/// Whether a pixel is within the tolerance of another.
template <class T, int channels>
class Nearness {
public:
    explicit Nearness(const Tolerance& tolerance) {
        for (int c = 0; c < channels; ++c) {
            const float most = sizeof(T) == 1 ? 255 : HUGE_VALF;
            below_[c] = static_cast<Limit>(std::min(tolerance.below[c], most));
            above_[c] = static_cast<Limit>(std::min(tolerance.above[c], most));
        }
    }

    bool operator()(const T* own, const T* other) const {
        bool fits = true;
        for (int c = 0; c < channels; ++c) {
            if constexpr (sizeof(T) == 1) {
                // std::max gives a reference, which keeps GCC from using vectors.
                const T higher = own[c] > other[c] ? own[c] : other[c];
                fits &= static_cast<T>(higher - own[c]) <= below_[c];
                fits &= static_cast<T>(higher - other[c]) <= above_[c];
            } else {
                const auto rise = static_cast<float>(static_cast<double>(own[c]) - other[c]);
                fits &= rise >= -below_[c];
                fits &= rise <= above_[c];
            }
        }
        return fits;
    }

private:
    using Limit = std::conditional_t<sizeof(T) == 1, T, float>;
    std::array<Limit, channels> below_{}, above_{};
};

template <class T, int channels>
std::vector<std::byte> region_of(const ConstView& picture, Size seed, const Tolerance& tolerance) {
    std::vector<std::byte> mask(picture.shape.width * picture.shape.height);
    const auto fill = [&]<class Joins>(const Joins& joins) {
        Filler<T, channels, std::byte, Joins>(picture, mask.data(), tolerance.reach, joins)
            .fill(seed, std::byte{255});
    };
    const Nearness<T, channels> is_near(tolerance);
    const T* const first = row_of<T>(picture, seed.height) + seed.width * channels;
    tolerance.is_from_seed ? fill([=](const T* own, const T*) { return is_near(own, first); })
                           : fill(is_near);
    return mask;
}

template <class T>
std::vector<std::byte> region_in(const ConstView& picture, Size seed, const Tolerance& tolerance) {
    return picture.shape.channels == 1 ? region_of<T, 1>(picture, seed, tolerance)
                                       : region_of<T, 3>(picture, seed, tolerance);
}

}  // namespace

/// Paints the region of like pixels around a point. mask has the picture's size, and is 255 in the region.
/// @opencv floodFill
/// @types T = u8 i32 f32
/// @channels 1 3
/// @results filled mask
/// @param seed_point range=0..  Its x and y.
/// @input new_val  The paint: one number, one for each channel, or an image.
/// @input lo_diff default=0  A pixel joins if it is no more than this below its neighbour in the region. It is one number, or one for each channel.
/// @input up_diff default=0  Likewise above.
/// @param connectivity default=4 range=4..8  4 joins pixels by their sides, and 8 by their corners too.
/// @param fixed_range default=false  Compares each pixel with the seed, and not with its neighbour.
OP Images flood_fill(const Image& src, Size seed_point, const ImageOrNumbers& new_val,
                     const ImageOrNumbers& lo_diff, const ImageOrNumbers& up_diff, int connectivity,
                     bool fixed_range) {
    const Size size = size_of_picture("src", src);
    if (connectivity % 4 != 0)
        refuse_argument("connectivity", "connectivity must be 4 or 8, but is {}", connectivity);
    if (seed_point.width >= size.width || seed_point.height >= size.height)
        refuse_argument("seed_point", "the point ({}, {}) lies outside the picture of {}x{}",
                        seed_point.width, seed_point.height, size.width, size.height);
    const Tolerance tolerance{for_channels("lo_diff", lo_diff, src), for_channels("up_diff", up_diff, src),
                              fixed_range, connectivity / 8};
    const auto fill = [=](std::span<const ConstView> inputs) {
        const ConstView& picture = inputs[0];
        HostResults results(1);
        results[0] = picture.type == Type::u8    ? region_in<std::uint8_t>(picture, seed_point, tolerance)
                     : picture.type == Type::i32 ? region_in<std::int32_t>(picture, seed_point, tolerance)
                                                 : region_in<float>(picture, seed_point, tolerance);
        return results;
    };
    const Image mask =
        host_step("fill", {src}, {{Type::u8, {size.width, size.height, 1, src.shape().batch}}}, fill).front();
    return {cloom::select(src, cloom::bitwise_not(mask), new_val), mask};
}

}  // namespace cloom::composite
