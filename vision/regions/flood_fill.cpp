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
template <class T>
class Filler {
public:
    Filler(const ConstView& picture, Size seed, const Tolerance& tolerance)
        : picture_(picture),
          width_(static_cast<int>(picture.shape.width)),
          seed_(pixel(seed.width, seed.height)),
          tolerance_(tolerance),
          mask(picture.shape.height * width_) {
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

    const T* pixel(int x, int y) const { return row_of<T>(picture_, y) + x * picture_.shape.channels; }

    bool joins(int x, int y, const T* neighbour) const {
        if (mask[y * width_ + x] != 0) return false;
        const T *own = pixel(x, y), *other = tolerance_.is_from_seed ? seed_ : neighbour;
        for (int c = 0; c < picture_.shape.channels; ++c) {
            const auto rise = static_cast<float>(static_cast<double>(own[c]) - other[c]);
            if (const bool is_near = rise >= -tolerance_.below[c] && rise <= tolerance_.above[c]; !is_near)
                return false;
        }
        return true;
    }

    /// Gives its last column.
    int fill_run(int x, int y) {
        Run run{y, x, x};
        while (run.first > 0 && joins(run.first - 1, y, pixel(run.first, y))) --run.first;
        while (run.last + 1 < width_ && joins(run.last + 1, y, pixel(run.last, y))) ++run.last;
        std::fill_n(&mask[y * width_ + run.first], run.last - run.first + 1, 255);
        runs_.push_back(run);
        return run.last;
    }

    void spread(const Run& run, int y) {
        const int reach = tolerance_.reach;
        for (int x = std::max(run.first - reach, 0); x <= std::min(run.last + reach, width_ - 1); ++x) {
            if (mask[y * width_ + x] != 0) continue;
            bool is_reached = false;
            for (int from = std::max(x - reach, run.first);
                 from <= std::min(x + reach, run.last) && !is_reached; ++from)
                is_reached = joins(x, y, pixel(from, run.y));
            if (is_reached) x = fill_run(x, y);
        }
    }

    ConstView picture_;
    int width_;
    const T* seed_;
    Tolerance tolerance_;
    std::vector<Run> runs_;

public:
    std::vector<std::uint8_t> mask;
};

}  // namespace

/// Paints the region of like pixels around a point. mask has the picture's size, and is 255 in the region.
/// @opencv floodFill
/// @types T = u8 i32 f32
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
        return HostResults{
            bytes_of(picture.type == Type::u8    ? Filler<std::uint8_t>(picture, seed_point, tolerance).mask
                     : picture.type == Type::i32 ? Filler<std::int32_t>(picture, seed_point, tolerance).mask
                                                 : Filler<float>(picture, seed_point, tolerance).mask)};
    };
    const Image mask =
        host_step("fill", {src}, {{Type::u8, {size.width, size.height, 1, src.shape().batch}}}, fill).front();
    return {cloom::select(src, cloom::bitwise_not(mask), new_val), mask};
}

}  // namespace cloom::composite
