#include "lists/selection.hpp"

namespace cloom::composite {

/// The rows of a list that the indices name, in their order. A negative index counts from the end.
/// @types T = u8 i32 f32 i64 f64
/// @columns return
/// @table indices  An array of one axis, or a list such as nms and match_descriptors give.
/// @param column default=0 range=0..4095  The column of that list which holds the indices.
OP Image take(const Image& src, const ImageOrNumbers& indices, int column) {
    auto [list, chooser, node] = Selection(src, "indices", indices, column + 1);
    const Array given = node.input(chooser), taken = node.list_like(src.type(), columns_of(list), given);
    node.launch("take_rows", {columns_of(list), given.rows()}, list, columns_of(list), given, column, taken,
                node.refusal("an index names no row of the list"));
    return joined(node.finish(taken));
}

}  // namespace cloom::composite
