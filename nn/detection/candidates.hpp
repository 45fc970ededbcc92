#pragma once

#include "detail/lists.hpp"
#include "tensors/tensor.hpp"

namespace cloom::nn {

/// Declares the node that turns a detector's outputs into a list of detections for each image.
class Candidates {
public:
    /// `kind` is the macro that tells candidates.cl how to read the outputs. Each image has so many boxes.
    Candidates(const Image& like, std::string_view kind, std::int64_t images, std::int64_t boxes,
               double threshold);

    /// The tensor as an array with a row for each place along all its axes but the last.
    static Image as_rows(const Tensor& tensor);
    static Image as_rows(const Image& tensor);

    /// The kernels read `geometry` and `scores`, which have a row or a column for each box. `shapes` has
    /// priors or anchors. The rows of `earlier` come first in the result.
    Image finish(const Image& geometry, const Image& scores, Size classes, const Image& shapes,
                 const std::vector<float>& numbers, const std::optional<Image>& earlier = {});

private:
    detail::WholeKernel node_;
    int boxes_;
    /// The boxes whose detections one work-item counts.
    int together_;
    double threshold_;
};

}  // namespace cloom::nn
