#pragma once

#include "detail/lists.hpp"
#include "nn_primitives.hpp"

#include <fmt/format.h>

namespace cloom::nn {

/// Declares the node that sorts boxes by their scores, and strikes out those that better ones overlap.
struct Suppression {
    static constexpr int most_boxes = 1 << 16;

    explicit Suppression(const Image& rows)
        : node(rows, {detail::core_source("sort.cl"), kernel_source("suppression.cl")},
               fmt::format("MOST_BOXES={}", most_boxes)),
          boxes(node.input(rows)),
          keys(node.list(Type::u32, 4, boxes.rows())),
          group(detail::limits_for(rows).is_cpu ? 1 : 256) {}

    /// Once a kernel has written the keys, this gives the indices of the boxes to keep.
    detail::Array kept(double iou, bool by_class, int most) {
        const detail::Array order = detail::sorted_keys(node, keys, most_boxes),
                            indices = node.list(Type::i32, 1, boxes.rows());
        node.launch("suppress_boxes", detail::work_groups(1, 1, group), boxes, order, iou, by_class ? 1 : 0,
                    most, indices);
        return indices;
    }

    detail::WholeKernel node;
    detail::Array boxes, keys;
    int group;
};

}  // namespace cloom::nn
