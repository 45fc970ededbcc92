#include "internal/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

HostResults motion_segments(const ConstView& mhi, float timestamp, float threshold) {
    const auto width = static_cast<int>(mhi.shape.width), height = static_cast<int>(mhi.shape.height);
    std::vector<float> labels(static_cast<std::size_t>(width) * height);
    std::vector<int> boxes;
    const auto time_at = [&](int x, int y) { return row_of<float>(mhi, y)[x]; };
    const auto is_free = [&](int x, int y) {
        return x >= 0 && y >= 0 && x < width && y < height && time_at(x, y) != 0 &&
               labels[y * width + x] == 0;
    };
    float label = 0;
    const auto label_from = [&](Size seed) {
        labels[seed.height * width + seed.width] = ++label;
        int left = width, top = height, right = 0, bottom = 0;
        for (std::vector<Size> waiting{seed}; !waiting.empty();) {
            const int x = waiting.back().width, y = waiting.back().height;
            waiting.pop_back();
            left = std::min(left, x), top = std::min(top, y), right = std::max(right, x),
            bottom = std::max(bottom, y);
            for (const auto& [u, v] :
                 {std::pair(x - 1, y), std::pair(x + 1, y), std::pair(x, y - 1), std::pair(x, y + 1)}) {
                if (const bool joins = is_free(u, v) && std::abs(time_at(u, v) - time_at(x, y)) <= threshold;
                    !joins)
                    continue;
                labels[v * width + u] = label;
                waiting.emplace_back(u, v);
            }
        }
        boxes.insert(boxes.end(), {left, top, right - left + 1, bottom - top + 1});
    };
    for (int y = 0; y < height; ++y) {
        const float* const row = row_of<float>(mhi, y);
        for (int x = 0; x < width; ++x) {
            if (row[x] == timestamp && is_free(x, y)) label_from({x, y});
        }
    }
    return {bytes_of(labels), bytes_of(boxes)};
}

}  // namespace

/// Splits a motion history into the things that move now, each with its trail. The labels are f32 and count
/// from 1. Each label has a row of left, top, width and height, in i32.
/// @opencv motempl::segmentMotion
/// @columns boxes left top width height
/// @types T = f32
/// @channels 1
/// @results labels boxes
/// @param timestamp  The time now.
/// @param seg_thresh range=0..  Neighbours belong together if their times differ by no more than this.
OP Images segment_motion(const Image& src, double timestamp, double seg_thresh) {
    size_of_picture("src", src);
    const auto segment = [=](std::span<const ConstView> inputs) {
        return motion_segments(inputs[0], static_cast<float>(timestamp), static_cast<float>(seg_thresh));
    };
    const Images results = host_step(
        "segment", {src}, {{Type::f32, src.shape()}, list_format(Type::i32, 4, src.shape().batch)}, segment);
    return {results[0], joined(results[1])};
}

}  // namespace cloom::composite
