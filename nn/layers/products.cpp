#include "layers/layer.hpp"

namespace cloom::nn {
namespace {

/// The last two axes as matrices. Their depth runs along the rows if that needs no copy.
detail::Matrices matrices_in(const Tensor& tensor, int depth_axis, bool prefers_depth_across) {
    const int rank = tensor.rank(), outer_axis = 2 * rank - 3 - depth_axis;
    const bool is_depth_across = tensor.is_constant() || tensor.dims[outer_axis] == 1
                                     ? prefers_depth_across
                                     : tensor.steps[outer_axis].x == 0;
    Layout layout{axes_from(0, rank - 2), {is_depth_across ? depth_axis : outer_axis}};
    layout.rows.push_back(is_depth_across ? outer_axis : depth_axis);
    return {stored_rows(tensor, layout),
            {tensor.dims.begin(), tensor.dims.end() - 2},
            tensor.dims[layout.rows.back()],
            tensor.dims[layout.columns[0]],
            is_depth_across};
}

Tensor matrix_product(const Tensor& a, const Tensor& b) {
    const auto refuse_shapes = [&] {
        refuse("{} of shape {} and {} of shape {} cannot be multiplied", name_of(a.type),
               describe_dims(a.dims), name_of(b.type), describe_dims(b.dims));
    };
    if (a.rank() == 0 || b.rank() == 0 || of_floats(a).type != b.type) refuse_shapes();
    const Tensor left = a.rank() == 1 ? reshaped(a, {1, a.count()}) : a,
                 right = b.rank() == 1 ? reshaped(b, {b.count(), 1}) : b;
    const std::optional<Dims> batch = detail::broadcast_dims({left.dims.begin(), left.dims.end() - 2},
                                                             {right.dims.begin(), right.dims.end() - 2});
    if (!batch || left.dims.back() != right.dims[right.rank() - 2]) refuse_shapes();
    Dims dims = *batch;
    dims.insert(dims.end(), {left.dims[left.rank() - 2], right.dims.back()});
    check_dims(dims);
    const auto sums = [&] {
        return detail::multiply_matrices(matrices_in(left, left.rank() - 1, true),
                                         matrices_in(right, right.rank() - 2, false), *batch);
    };
    const Tensor product =
        a.count() == 0 || b.count() == 0
            ? expanded(scalar(0, a.type), dims)
            : on_device(sums(), a.type, dims, natural_layout(static_cast<int>(dims.size())));
    if (a.rank() == 1) dims.erase(dims.end() - 2);
    if (b.rank() == 1) dims.pop_back();
    return reshaped(product, dims);
}

Tensors gemm_layer(const Layer& layer) {
    const auto operand = [&](std::size_t index, const char* flag) {
        Axes order = axes_from(0, layer.input(index).rank());
        if (layer.flag(flag) && order.size() > 1) std::swap(order.back(), order[order.size() - 2]);
        return transposed(layer.input(index), order);
    };
    const Tensor product = matrix_product(operand(0, "transA"), operand(1, "transB"));
    const Tensor addend = layer.input_or(layer.real("beta", 1) != 0 ? 2 : SIZE_MAX, 0);
    return {compute("a * b + c * d", {product, layer.operand("alpha", 1), addend, layer.operand("beta", 1)})};
}

}  // namespace

void add_product_layers(LayerTable& table) {
    table["MatMul"] = [](const Layer& layer) {
        return Tensors{matrix_product(layer.input(), layer.input(1))};
    };
    table["Gemm"] = gemm_layer;
}

}  // namespace cloom::nn
