#pragma once

#include "internal/points.hpp"

namespace cloom::vision {

struct Box {
    int left, top, width, height;
    /// Of a group, the highest among its boxes.
    float score = 0;
    int members = 1;
};

/// Merges each group of similar boxes into their mean. It keeps the groups of more than `threshold`, unless
/// they lie inside a stronger one. With a threshold of 0, all the boxes stay as they are.
std::vector<Box> grouped(const std::vector<Box>& boxes, int threshold, double eps);

/// One size of the picture in which a detector looks.
struct DetectorLevel {
    double scale;
    Size size;
};

/// A host step that makes boxes of the windows that a detector has accepted, groups them, and cuts them to
/// the picture. A row of `hits` is a level, y and x there, and the bits of a score. The result has i32 rows
/// of 4 or, `with_scores`, f32 rows of 5.
Image boxes_of(const Image& hits, const std::vector<DetectorLevel>& levels, Size window, Size picture,
               int threshold, bool with_scores);

}  // namespace cloom::vision
