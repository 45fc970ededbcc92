#include "detail/products.hpp"
#include "internal/points.hpp"

namespace cloom::composite {

/// Where a matrix takes each point: rows of x and y, in f32. A point that goes to infinity gives 0 and 0.
/// @opencv perspectiveTransform
/// @bound always relative=1e-5  It is worked out in f32.
/// @types T = f32 f64 i32 i64
/// @columns return x y
/// @input src  Rows that start with x and y.
/// @table m  2 or 3 rows of 3, or a batch of those with one for each image.
OP Image perspective_transform(const Image& src, const ImageOrNumbers& m) {
    const Image matrices = as_list(m, src);
    const Shape& shape = matrices.shape();
    if (columns_of(matrices) != 3 || shape.height < 2 || shape.height > 3)
        refuse_argument("m", "m must have 2 or 3 rows of 3 numbers, but its shape is {}",
                        describe_dims(shape.dims()));
    const std::int64_t batch = std::max(images_in(src), shape.batch);
    if (shape.batch != 1 && shape.batch != batch)
        refuse_argument("m", "m must be one matrix or a batch of {}, but is a batch of {}", batch,
                        shape.batch);
    const Image points = floats_per_image("src", src, 2, images_in(src));
    WholeKernel node(points, {kernel_source("project.cl")});
    node.set_batch(batch);
    const Array given = node.input(points), moved = node.list_like(Type::f32, 2, given);
    node.launch("project", {given.rows(), 1}, given, in_f32(matrices), moved);
    return joined(node.finish(moved));
}

}  // namespace cloom::composite
