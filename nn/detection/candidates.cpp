#include "detection/candidates.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

namespace cloom::nn {

Candidates::Candidates(const Image& like, std::string_view kind, std::int64_t images, std::int64_t boxes,
                       double threshold)
    : node_(like, {detail::core_source("scan.cl"), kernel_source("candidates.cl")},
            fmt::format("{}=1", kind)),
      boxes_(static_cast<int>(boxes)),
      together_(Target::is_cpu() && (kind == "YOLO_V8" || kind == "SSD") ? 256 : 1),
      threshold_(threshold) {
    node_.define(fmt::format("TOGETHER={}", together_));
    node_.set_batch(images);
}

Image Candidates::as_rows(const Tensor& tensor) {
    return cloom::convert(rows_in(tensor, natural_layout(tensor.rank())), Type::f32);
}

Image Candidates::as_rows(const Image& tensor) {
    return tensor.shape().is_plain_tensor() ? cloom::convert(tensor, Type::f32) : as_rows(from_image(tensor));
}

Image Candidates::finish(const Image& geometry, const Image& scores, Size classes, const Image& shapes,
                         const std::vector<float>& numbers, const std::optional<Image>& earlier) {
    const detail::Array counts = node_.blank(Type::i32, {boxes_, 1}, 2),
                        found = node_.list(Type::f32, 6, 1024);
    const Image before = earlier ? detail::floats_per_image("earlier", *earlier, 6, node_.batch()) : geometry;
    detail::Grid grid(divide_up(boxes_, together_), 1, classes.height * together_);
    if (together_ > 1) grid.group = 1;
    node_.launch("count_candidates", grid, scores, boxes_, classes, threshold_, counts);
    detail::launch_scan(node_, Target::is_cpu(), "list_candidates", geometry, scores, boxes_, classes,
                        threshold_, shapes, Image(numbers, geometry.device()), counts, before,
                        earlier ? 1 : 0, found);
    return detail::joined(node_.finish(found));
}

}  // namespace cloom::nn
