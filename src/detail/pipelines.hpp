#pragma once

#include "cloom/pipeline.hpp"

// A step such as `stitch` takes several images. If the text names none for it, the command gives it all its
// inputs.
namespace cloom::detail {

CLOOM_API bool takes_all_inputs(const Pipeline& pipeline);

/// Each image goes through the text as `in`, as far as that step. From there on, `in` is the first of them.
/// Messages call the images by their `names`.
CLOOM_API Pipeline::Results apply_to_all(const Pipeline& pipeline, const std::vector<Image>& images,
                                         const std::vector<std::string>& names,
                                         std::map<std::string, Image> inputs);

}  // namespace cloom::detail
