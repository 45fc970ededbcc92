#include "internal/filler.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

HostResults motion_segments(const ConstView& mhi, float timestamp, float threshold) {
    const auto width = static_cast<int>(mhi.shape.width), height = static_cast<int>(mhi.shape.height);
    HostResults results(2);
    results[0].resize(sizeof(float) * width * height);
    auto* const labels = reinterpret_cast<float*>(results[0].data());
    const auto joins = [=](const float* own, const float* neighbour) {
        bool is_near = std::abs(*own - *neighbour) <= threshold;
        is_near &= *own != 0;
        return is_near;
    };
    Filler<float, 1, float, decltype(joins)> filler(mhi, labels, 0, joins);
    std::vector<std::array<int, 4>> boxes;
    for (int y = 0; y < height && timestamp != 0; ++y) {
        const float* const row = row_of<float>(mhi, y);
        for (int x = 0; x < width; ++x) {
            if (row[x] == timestamp && labels[y * width + x] == 0)
                boxes.push_back(filler.fill({x, y}, static_cast<float>(boxes.size() + 1)));
        }
    }
    results[1] = bytes_of(boxes);
    return results;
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
