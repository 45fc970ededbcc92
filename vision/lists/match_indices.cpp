#include "internal/pictures.hpp"

namespace cloom::composite {

/// The rows of query and of train in each match of match_descriptors, as i32.
/// @types T = f32
/// @columns return query train
OP Image match_indices(const Image& src) {
    const Image matches = list_per_image("src", src, 2, images_in(src));
    WholeKernel node = kernels_on_list(matches, kernel_source("rows.cl"));
    const Array given = node.input(matches), pairs = node.list_like(Type::i32, 2, given);
    node.launch("whole_pairs", {given.rows(), 1}, given, pairs);
    return joined(node.finish(pairs));
}

}  // namespace cloom::composite
