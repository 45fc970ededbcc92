#include "internal/pictures.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// What a straight step, a diagonal one and a knight's cost.
std::array<double, 3> steps_for(DistanceType distance, DistanceMask mask) {
    if (distance == DistanceType::l1) return {1, 2, 3};
    if (distance == DistanceType::c) return {1, 1, 2};
    // Borgefors's weights.
    return mask == DistanceMask::five ? std::array{1.0, 1.4, 2.1969}
                                      : std::array{0.955, 1.3693, 0.955 + 1.3693};
}

}  // namespace

/// The distance from each pixel to the nearest one that is 0, in f32. If there is none, it is over 1e19.
/// @opencv distanceTransform
/// @bound always relative=1e-4  The steps of a path are summed exactly, where OpenCV rounds.
/// @types T = u8
/// @channels 1
/// @param distance default=l2 values=l1,l2,c  l1 adds the distances along x and y, l2 is the straight line, and c is the larger of the two.
/// @param mask_size default=precise values=precise,three,five  For l2, three and five give OpenCV's approximations by masks of that size. They are no faster.
OP Image distance_transform(const Image& src, DistanceType distance, DistanceMask mask_size) {
    const Size size = size_of_picture("src", src),
               blocks{divide_up(size.width, 16), divide_up(size.height, 32)};
    const auto [straight, diagonal, knight] = steps_for(distance, mask_size);
    const auto fixed = [](double cost) { return std::lrint(cost * 65536); };
    const bool is_precise = distance == DistanceType::l2 && mask_size == DistanceMask::precise;
    WholeKernel node(
        src, {kernel_source("distances.cl")},
        fmt::format("IS_PRECISE={:d} STRAIGHT={}u DIAGONAL={}u KNIGHT={}u", is_precise, fixed(straight),
                    fixed(diagonal), fixed(knight - straight) + fixed(straight)));
    const Array zeros = node.blank(Type::u32, {16 * blocks.width, blocks.height});
    const Array heights = node.blank(Type::u16, {16 * blocks.width, size.height});
    const Array least = node.blank(Type::u16, {blocks.width, size.height}),
                distances = node.blank(Type::f32, size);
    node.launch("mark_zeros", {blocks, 32}, src, size, zeros);
    node.launch("measure_columns", {blocks, 64 + blocks.height}, zeros, size, heights, least);
    if (is_precise && limits_for(src).is_cpu) {
        node.launch("trace_envelopes", work_groups(1, size.height, 1), heights, size,
                    node.blank(Type::u16, size), distances);
    } else {
        node.launch("measure_rows", {blocks.width, size.height, size.width}, heights, least, size, distances);
    }
    return node.finish(distances);
}

}  // namespace cloom::composite
