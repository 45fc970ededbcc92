#include "products/internal/product.hpp"

#include "api/operators/tables.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "opdef/slots.hpp"
#include "products/internal/matrices.hpp"
#include "products/internal/tiling.hpp"

namespace cloom::composite {
namespace {

/// A batch of matrices that lie one below the other.
struct Matrices {
    Image rows;
    Dims batch;
    /// Of one matrix, as it lies in memory.
    std::int64_t height, width;
    /// For an operand: whether the axis that is summed over runs along its rows.
    bool is_depth_across = true;

    std::int64_t depth() const { return is_depth_across ? width : height; }
    std::int64_t outer() const { return is_depth_across ? height : width; }
};

/// `axes` of the last axes of `dims` belong to each matrix. One with fewer than two is a row.
Matrices matrices_of(const Image& image, const Dims& dims, std::size_t axes) {
    axes = std::min(axes, dims.size());
    return {in_rows(image),
            {dims.begin(), dims.end() - static_cast<int>(axes)},
            axes == 2 ? dims[dims.size() - 2] : 1,
            dims.empty() ? 1 : dims.back()};
}

class ProductNode {
public:
    /// The sums have the shape `dims`, of which `batch` is the start.
    ProductNode(Matrices left, Matrices right, Dims batch, Dims dims, const ProductOptions& options)
        : left_(std::move(left)),
          right_(std::move(right)),
          batch_(std::move(batch)),
          dims_(std::move(dims)),
          options_(options),
          sum_(left_.rows.type() == Type::i8    ? Type::i32
               : left_.rows.type() == Type::f64 ? Type::f64
                                                : Type::f32) {
        if (options.addend && options.beta != 0)
            addend_ = matrices_of(cloom::convert(*options.addend, sum_), options.addend->shape().dims(),
                                  dims_.size() - batch_.size());
        fold_batch();
        // The kernels' vectors run along the columns, so those should be the longer side.
        constexpr std::int64_t few_columns = 16;
        is_transposed_ = right_.outer() <= few_columns && left_.outer() > right_.outer();
    }

    Image finish() {
        const Image starts = table_of_starts();
        if (is_transposed_) std::swap(left_, right_);
        const ProductSize size{static_cast<int>(left_.outer()), static_cast<int>(right_.outer()),
                               static_cast<int>(left_.depth()), static_cast<int>(count_of(batch_))};
        const DeviceInfo& device = left_.rows.device().info();
        const ProductTiling tiling = choose_product_tiling(size, sum_, detail::limits_for(left_.rows),
                                                           device.shares_host_memory && device.type != "cpu");
        const int parts = divide_up(size.depth, tiling.part_depth);
        detail::WholeKernel node(left_.rows,
                                 {core::kernel_source("lanes.cl"), core::kernel_source("operands.cl"),
                                  core::kernel_source(tiling.source)},
                                 tiling.defines);
        node.define(
            fmt::format("Entry={} Sum={} LEFT_DEPTH_ACROSS={:d} RIGHT_DEPTH_ACROSS={:d} IS_TRANSPOSED={:d} "
                        "HAS_ADDEND={:d} SPLITS_DEPTH={:d}",
                        opdef::c_name(left_.rows.type()), opdef::c_name(sum_), left_.is_depth_across,
                        right_.is_depth_across, is_transposed_, addend_.has_value(), parts > 1));
        const std::int64_t blocks = count_blocks(size, tiling.side) * parts;
        detail::Workspace workspace = node.workspace(
            blocks, tiling.group_size, tiling.workspace_bytes,
            std::min(tiling.part_depth, size.depth) *
                (tiling.side.width * tiling.side.height / products_in_a_tap / tiling.group_size));
        workspace.grid.is_group_fixed = true;
        const detail::Array left = node.fused_input("left", left_.rows),
                            right = node.fused_input("right", right_.rows);
        const detail::Array result = node.fused_result("result", {sum_, shape_in_rows(dims_)});
        const Size extent{size.columns, size.rows};
        const auto multiply = [&](const auto&... target) {
            node.launch("multiply", workspace.grid, left, right, workspace.memory, extent, size.depth, starts,
                        tiling.side, tiling.part_depth, static_cast<int>(blocks), target...);
        };
        if (parts == 1) {
            with_result(node, result, multiply);
            return node.finish(result);
        }
        const detail::Array partial_sums =
            node.blank(sum_, {size.columns, size.rows * size.matrices * parts});
        multiply(partial_sums);
        with_result(node, result, [&](const auto&... target) {
            node.launch("add_parts", {size.columns, size.rows * size.matrices, parts}, partial_sums, extent,
                        size.matrices, parts, starts, target...);
        });
        return node.finish(result);
    }

private:
    /// A multiply-add in registers costs far less than the read that a launch's length is counted in.
    static constexpr double products_in_a_tap = 32;

    /// If one matrix is on the right of the whole batch, the batch's rows make one tall matrix.
    void fold_batch() {
        const bool is_addend_a_row = !addend_ || addend_->height * count_of(addend_->batch) == 1;
        if (count_of(right_.batch) != 1 || !left_.is_depth_across || !is_addend_a_row) return;
        left_.height *= count_of(batch_);
        batch_ = left_.batch = right_.batch = {};
        if (addend_) addend_->batch = {};
    }

    Image table_of_starts() const {
        const std::vector<std::int64_t> lefts = broadcast_indices(left_.batch, batch_),
                                        rights = broadcast_indices(right_.batch, batch_),
                                        addends =
                                            broadcast_indices(addend_ ? addend_->batch : Dims(), batch_);
        std::vector<int> starts;
        for (std::size_t i = 0; i < lefts.size(); ++i) {
            std::array rows{lefts[i] * left_.height, rights[i] * right_.height,
                            addend_ ? addends[i] * addend_->height : 0,
                            static_cast<std::int64_t>(i) * left_.outer()};
            if (is_transposed_) std::swap(rows[0], rows[1]);
            for (const std::int64_t row : rows) starts.push_back(static_cast<int>(row));
        }
        return Image(starts, left_.rows.device());
    }

    /// Calls `launch` with the arguments that the kernels' RESULT stands for.
    template <class Launch>
    void with_result(detail::WholeKernel& node, detail::Array result, const Launch& launch) const {
        const Image weights =
            exec::table_on(left_.rows.device(), List{{options_.alpha, options_.beta}}, sum_);
        if (!addend_) return launch(result, weights);
        launch(result, weights, Size(addend_->width > 1 ? 1 : 0, addend_->height > 1 ? 1 : 0),
               node.fused_input("addend", addend_->rows));
    }

    Matrices left_, right_;
    std::optional<Matrices> addend_;
    Dims batch_, dims_;
    const ProductOptions& options_;
    Type sum_;
    bool is_transposed_ = false;
};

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
    detail::need_one_buffer({Type::f32, shape_in_rows(dims)}, first);
    // A matrix times a vector gives a row, as the vector times the matrix's transpose does.
    if (b.size() == 1) std::swap(left, right);
    const Image sums = ProductNode(std::move(left), std::move(right), *batch, dims, options).finish();
    const Image result = first.type() == Type::f16 ? cloom::convert(sums, Type::f16) : sums;
    return result.shape().dims() == dims ? result : reshaped(result, Shape::from_dims(dims));
}

}  // namespace cloom::composite
