#include "internal/pictures.hpp"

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

/// Fills a run of a row at a time, and then looks at the rows beside it.
template <class T, int channels>
class Filler {
public:
    Filler(const ConstView& picture, Size seed, const Tolerance& tolerance)
        : picture_(picture),
          width_(static_cast<int>(picture.shape.width)),
          seed_(pixel(seed.width, seed.height)),
          tolerance_(tolerance),
          mask(picture.shape.height * width_) {
        for (int c = 0; c < channels; ++c) {
            below_[c] = static_cast<int>(std::min(tolerance.below[c], 255.0F));
            span_[c] = below_[c] + static_cast<int>(std::min(tolerance.above[c], 255.0F));
        }
        fill_run(seed.width, seed.height);
        while (!runs_.empty()) {
            const Run run = runs_.back();
            runs_.pop_back();
            if (run.y > 0) spread(run, run.y - 1);
            if (run.y + 1 < picture.shape.height) spread(run, run.y + 1);
        }
    }

private:
    struct Run {
        int y, first, last;
    };

    const T* pixel(int x, int y) const { return row_of<T>(picture_, y) + x * channels; }

    bool is_near(const T* own, const T* neighbour) const {
        const T* other = tolerance_.is_from_seed ? seed_ : neighbour;
        bool fits = true;
        for (int c = 0; c < channels; ++c) {
            if constexpr (sizeof(T) == 1) {
                fits = fits && static_cast<unsigned>(own[c] - other[c] + below_[c]) <= span_[c];
            } else {
                const auto rise = static_cast<float>(static_cast<double>(own[c]) - other[c]);
                fits = fits && rise >= -tolerance_.below[c] && rise <= tolerance_.above[c];
            }
        }
        return fits;
    }

    /// Gives its last column.
    int fill_run(int x, int y) {
        std::byte* const filled = &mask[y * width_];
        const T* const row = pixel(0, y);
        const auto joins = [&](int next, int from) {
            return filled[next] == std::byte{0} && is_near(row + next * channels, row + from * channels);
        };
        Run run{y, x, x};
        while (run.first > 0 && joins(run.first - 1, run.first)) --run.first;
        while (run.last + 1 < width_ && joins(run.last + 1, run.last)) ++run.last;
        std::fill(filled + run.first, filled + run.last + 1, std::byte{255});
        runs_.push_back(run);
        return run.last;
    }

    void spread(const Run& run, int y) {
        const int reach = tolerance_.reach;
        const std::byte* const filled = &mask[y * width_];
        const int end = std::min(run.last + reach + 1, width_);
        for (int x = std::max(run.first - reach, 0); x < end; ++x) {
            const void* const open = std::memchr(filled + x, 0, end - x);
            if (open == nullptr) return;
            x = static_cast<int>(static_cast<const std::byte*>(open) - filled);
            bool is_reached = false;
            for (int from = std::max(x - reach, run.first);
                 from <= std::min(x + reach, run.last) && !is_reached; ++from)
                is_reached = is_near(pixel(x, y), pixel(from, run.y));
            if (is_reached) x = fill_run(x, y);
        }
    }

    ConstView picture_;
    int width_;
    const T* seed_;
    Tolerance tolerance_;
    /// The same for bytes, as one range.
    std::array<int, channels> below_{};
    std::array<unsigned, channels> span_{};
    std::vector<Run> runs_;

public:
    std::vector<std::byte> mask;
};

template <class T>
std::vector<std::byte> region_in(const ConstView& picture, Size seed, const Tolerance& tolerance) {
    return picture.shape.channels == 1 ? Filler<T, 1>(picture, seed, tolerance).mask
                                       : Filler<T, 3>(picture, seed, tolerance).mask;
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
