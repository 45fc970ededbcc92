#include "internal/pyramids.hpp"

namespace cloom::vision {
namespace {

Size halved(Size size, std::size_t times) {
    return {divide_up(size.width, 1 << times), divide_up(size.height, 1 << times)};
}

}  // namespace

PyramidBlender::PyramidBlender(const Image& like, std::string_view source, Size canvas, Size largest,
                               int bands)
    : node(like, {kernel_source("pyramids.cl"), source}),
      layer(node.blank(Type::f32, largest, 4)),
      size_(canvas) {
    for (int level = 0; level <= bands; ++level) {
        levels_.push_back(level == 0 ? layer : node.blank(Type::f32, halved(largest, level), 4));
        canvas_.push_back(node.zeros(Type::f32, halved(canvas, level), 4));
    }
}

void PyramidBlender::add(Size size, Size corner) {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        const bool is_last = level + 1 == levels_.size();
        const Size fine = halved(size, level), coarse = is_last ? 0 : halved(size, level + 1);
        const Array next = levels_[is_last ? level : level + 1];
        if (!is_last) node.launch("shrink_level", {coarse, 100}, levels_[level], fine, coarse, next);
        node.launch("add_band", {fine, 48}, levels_[level], fine, next, coarse, halved(corner, level),
                    canvas_[level]);
    }
}

Image PyramidBlender::finish(int channels) {
    Array coarse = layer;
    Size coarse_size = 0;
    for (std::size_t level = canvas_.size() - 1; level > 0; --level) {
        node.launch("collapse_level", {halved(size_, level), 48}, coarse, coarse_size, halved(size_, level),
                    canvas_[level]);
        coarse = canvas_[level];
        coarse_size = halved(size_, level);
    }
    const Array blended = node.fused_result("blended", Type::f32, size_, channels);
    node.launch("collapse_last", {size_, 48}, coarse, coarse_size, size_, canvas_[0], blended);
    return node.finish(blended);
}

}  // namespace cloom::vision
