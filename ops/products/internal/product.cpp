#include "products/internal/product.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "detail/routines.hpp"
#include "products/internal/matrices.hpp"
#include "products/internal/product_node.hpp"

namespace cloom::composite {
namespace {

using detail::Matrices;

/// `axes` of the last axes of `dims` belong to each matrix. One with fewer than two is a row.
Matrices matrices_of(const Image& image, const Dims& dims, std::size_t axes) {
    axes = std::min(axes, dims.size());
    return {in_rows(image),
            {dims.begin(), dims.end() - static_cast<int>(axes)},
            axes == 2 ? dims[dims.size() - 2] : 1,
            dims.empty() ? 1 : dims.back()};
}

void check_scaling(Type type, const Dims& dims, const ProductOptions& options) {
    for (const auto& [name, weight] : {std::pair("alpha", options.alpha), std::pair("beta", options.beta)}) {
        if (type == Type::i8 && narrow_to(Type::i32, weight) != weight)
            refuse_argument(name, "a product of i8 is scaled in i32, which cannot hold the {} of {}", name,
                            weight);
    }
    if (!options.addend) return;
    const Type result = type == Type::i8 ? Type::i32 : type;
    if (options.addend->type() != result)
        refuse_argument("addend", "addend must be {0}, but is {1}; use convert({0}) first", name_of(result),
                        name_of(options.addend->type()));
    const Dims own = options.addend->shape().dims();
    if (broadcast_dims(own, dims) != dims)
        refuse_argument("addend", "an addend of shape {} does not broadcast to the product's, {}",
                        describe_dims(own), describe_dims(dims));
}

}  // namespace

Image matrix_product(const Image& first, const Image& second, const ProductOptions& options) {
    const Dims a = first.shape().dims(), b = second.shape().dims();
    const auto refuse_shapes = [&](std::string_view reason) {
        refuse_argument("other", "shapes {}{} and {}{} cannot be multiplied: {}", describe_dims(a),
                        options.transposes_first ? " transposed" : "", describe_dims(b),
                        options.transposes_second ? " transposed" : "", reason);
    };
    if (a.empty() || b.empty()) refuse_shapes("one has no axis; use multiply");
    Matrices left = matrices_of(first, a, 2), right = matrices_of(second, b, 2);
    left.is_depth_across = a.size() == 1 || !options.transposes_first;
    right.is_depth_across = b.size() == 1 || options.transposes_second;
    if (left.depth() != right.depth())
        refuse_shapes(
            fmt::format("the first has {} columns, but the second has {} rows", left.depth(), right.depth()));
    const std::optional<Dims> batch = broadcast_dims(left.batch, right.batch);
    if (!batch) refuse_shapes("the axes before their last two do not broadcast");
    Dims dims = *batch;
    if (a.size() > 1) dims.push_back(left.outer());
    if (b.size() > 1) dims.push_back(right.outer());
    check_scaling(first.type(), dims, options);
    // The kernels count rows with an int, so the limit is tested before anything is made of the sizes.
    for (const Image& operand : {left.rows, right.rows})
        detail::need_one_buffer({operand.type(), operand.shape()}, first);
    // A matrix times a vector gives a row, as the vector times the matrix's transpose does.
    if (b.size() == 1) std::swap(left, right);
    ProductTerms terms{std::move(left), std::move(right), *batch, shape_in_rows(dims), options.alpha, {},
                       options.beta};
    if (options.addend && options.beta != 0)
        terms.addend = matrices_of(cloom::convert(*options.addend, sum_type_for(first.type())),
                                   options.addend->shape().dims(), dims.size() - batch->size());
    const Image sums = product_node(std::move(terms));
    const Image result = first.type() == Type::f16 ? cloom::convert(sums, Type::f16) : sums;
    return result.shape().dims() == dims ? result : reshaped(result, Shape::from_dims(dims));
}

}  // namespace cloom::composite
