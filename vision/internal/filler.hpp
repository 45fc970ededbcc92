#pragma once

#include "internal/pictures.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cloom::vision {

/// Marks regions of a picture on the host. It fills a run of a row at a time, and then looks at the rows
/// beside it. `joins(own, neighbour)` says whether a pixel joins the region of a neighbour that is in it, and
/// should have no branch.
template <class T, int channels, class Mark, class Joins>
class Filler {
public:
    /// `marks` has one for each pixel, which is 0 until it is filled. `reach` is 1 if pixels are joined by
    /// their corners too, and else 0.
    Filler(const ConstView& picture, Mark* marks, int reach, const Joins& joins)
        : picture_(picture),
          width_(static_cast<int>(picture.shape.width)),
          marks_(marks),
          reach_(reach),
          joins_(joins) {}

    /// Gives the left, top, width and height of the region.
    std::array<int, 4> fill(Size seed, Mark mark) {
        mark_ = mark;
        fill_run(seed.width, seed.height, {-1, 0, 0});
        int left = width_, top = seed.height, right = 0, bottom = 0;
        while (!waiting_.empty()) {
            const auto [run, parent] = waiting_.back();
            waiting_.pop_back();
            left = std::min(left, run.first), right = std::max(right, run.last);
            top = std::min(top, run.y), bottom = std::max(bottom, run.y);
            const int first = std::max(run.first - reach_, 0), last = std::min(run.last + reach_, width_ - 1);
            for (const int y : {run.y - 1, run.y + 1}) {
                if (y < 0 || y == picture_.shape.height) continue;
                spread(run, {y, first, y == parent.y ? std::min(parent.first - 1, last) : last});
                if (y == parent.y) spread(run, {y, std::max(parent.last + 1, first), last});
            }
        }
        return {left, top, right - left + 1, bottom - top + 1};
    }

private:
    struct Run {
        int y, first, last;
    };

    const T* pixel(int x, int y) const { return row_of<T>(picture_, y) + x * channels; }

    /// The last column that joins, going from `x` in the direction `step`.
    template <int step>
    int end_of_run(int x, int y) const {
        const Mark* const marks = marks_ + y * width_;
        const T* const row = pixel(0, y);
        const auto stops_at = [&](int next) {
            bool stops = marks[next] != Mark{0};
            stops |= !joins_(row + next * channels, row + (next - step) * channels);
            return stops;
        };
        // A whole block is tested in vectors, which GCC does only if it has not unrolled the loop.
        constexpr int block = 16;
        const int end = step > 0 ? width_ - 1 : 0;
        for (; (end - x) * step >= block; x += step * block) {
            std::array<unsigned char, block> stops{};
#pragma GCC unroll 1
            for (int i = 0; i < block; ++i) stops[i] = stops_at(x + i + (step > 0 ? 1 : -block));
            const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(stops);
            if ((words[0] | words[1]) != 0) break;
        }
        while (x != end && !stops_at(x + step)) x += step;
        return x;
    }

    /// Gives its last column.
    int fill_run(int x, int y, const Run& parent) {
        const Run run{y, end_of_run<-1>(x, y), end_of_run<1>(x, y)};
        std::fill(marks_ + y * width_ + run.first, marks_ + y * width_ + run.last + 1, mark_);
        waiting_.emplace_back(run, parent);
        return run.last;
    }

    void spread(const Run& run, const Run& beside) {
        const Mark* const marks = marks_ + beside.y * width_;
        for (int x = beside.first; x <= beside.last; ++x) {
            if (marks[x] != Mark{0}) {
                if constexpr (sizeof(Mark) == 1) {
                    const void* const open = std::memchr(marks + x, 0, beside.last + 1 - x);
                    if (open == nullptr) return;
                    x = static_cast<int>(static_cast<const Mark*>(open) - marks) - 1;
                }
                continue;
            }
            bool is_reached = false;
            for (int from = std::max(x - reach_, run.first);
                 from <= std::min(x + reach_, run.last) && !is_reached; ++from)
                is_reached = joins_(pixel(x, beside.y), pixel(from, run.y));
            if (is_reached) x = fill_run(x, beside.y, run);
        }
    }

    ConstView picture_;
    int width_;
    Mark* marks_;
    int reach_;
    Joins joins_;
    Mark mark_{};
    /// Runs whose neighbours are still to be looked at, each with the run that led to it.
    std::vector<std::pair<Run, Run>> waiting_;
};

}  // namespace cloom::vision
