#include "products/internal/product_node.hpp"

#include "api/operators/tables.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "opdef/slots.hpp"
#include "products/internal/matrices.hpp"
#include "products/internal/tiling.hpp"

#include <fmt/format.h>

#include <climits>

namespace cloom::composite {
namespace {

/// If one matrix is on the right of the whole batch, the batch's rows make one tall matrix.
void fold_batch(ProductTerms& terms) {
    const bool is_addend_a_row = !terms.addend || terms.addend->height * count_of(terms.addend->batch) == 1;
    if (count_of(terms.right.batch) != 1 || !terms.left.is_depth_across || !is_addend_a_row) return;
    terms.left.height *= count_of(terms.batch);
    terms.batch = terms.left.batch = terms.right.batch = {};
    if (terms.addend) terms.addend->batch = {};
}

/// What operands.cl reads as `starts`. It comes before the operands of a transposed product are swapped.
std::vector<int> starts_of(const ProductTerms& terms, bool is_transposed) {
    const auto indices = [&](const Dims& own) { return broadcast_indices(own, terms.batch); };
    const std::vector<std::int64_t> lefts = indices(terms.left.batch), rights = indices(terms.right.batch),
                                    addends = indices(terms.addend ? terms.addend->batch : Dims());
    const std::int64_t channels =
        terms.convolution ? terms.left.rows.shape().width / terms.convolution->groups : 0;
    std::vector<int> starts =
        terms.convolution ? terms.convolution->patches.table(static_cast<int>(channels)) : std::vector<int>();
    for (std::size_t i = 0; i < lefts.size(); ++i) {
        const auto matrix = static_cast<std::int64_t>(i);
        std::array four{terms.convolution ? matrix * channels : lefts[i] * terms.left.height,
                        rights[i] * terms.right.height, terms.addend ? addends[i] * terms.addend->height : 0,
                        matrix * (terms.convolution ? terms.right : terms.left).outer()};
        if (is_transposed) std::swap(four[0], four[1]);
        for (const std::int64_t start : four) starts.push_back(static_cast<int>(start));
    }
    return starts;
}

/// On a GPU each tap of a convolution takes a whole number of runs; see runs.cl.
int padded_depth(const ProductTerms& terms, int run) {
    if (!terms.convolution || run == 0) return static_cast<int>(terms.left.depth());
    const std::int64_t taps = detail::Patches::count(terms.convolution->patches.window);
    const std::int64_t channels = terms.left.depth() / taps;
    const bool is_skewed = terms.convolution->groups > 1 && channels % run != 0;
    const std::int64_t depth = taps * round_up<std::int64_t>(channels + (is_skewed ? run - 1 : 0), run);
    if (depth > INT_MAX / 2) refuse("a window of {} taps and {} channels is too large", taps, channels);
    return static_cast<int>(depth);
}

std::string macros_for_runs(const ProductTerms& terms, const ProductSize& size, int run, bool is_transposed) {
    const bool pads = size.depth != terms.left.depth();
    const bool has_groups = terms.convolution && terms.convolution->groups > 1;
    const detail::Patches patches = terms.convolution ? terms.convolution->patches : detail::Patches();
    const bool is_flat =
        patches.input[2] * patches.output[2] * patches.window[2] == 1 && patches.before[2] == 0;
    if (run == 0) {
        constexpr int few_channels = 4;
        const std::int64_t channels =
            terms.convolution ? size.depth / detail::Patches::count(patches.window) : 0;
        return fmt::format("IS_FLAT={:d} FEW_CHANNELS={}", is_flat, channels <= few_channels ? channels : 0);
    }
    return fmt::format(
        "IS_FLAT={:d} PADS_CHANNELS={:d} IS_SKEWED={:d} STORES_RUNS={:d} ADDEND_HAS_COLUMNS={:d}", is_flat,
        pads, pads && has_groups, !is_transposed && (!has_groups || size.columns % run == 0),
        terms.addend && terms.addend->width > 1);
}

/// Calls `launch` with the arguments that the kernels' RESULT stands for.
template <class Launch>
void with_result(detail::WholeKernel& node, const ProductTerms& terms, detail::Array result,
                 const Launch& launch) {
    const Image& like = terms.left.rows;
    const Image weights =
        exec::table_on(like.device(), List{{terms.alpha, terms.beta}}, sum_type_for(like.type()));
    if (!terms.addend) return launch(result, weights);
    launch(result, weights, Size(terms.addend->width > 1 ? 1 : 0, terms.addend->height > 1 ? 1 : 0),
           node.fused_input("addend", terms.addend->rows));
}

}  // namespace

Type sum_type_for(Type operands) {
    return operands == Type::i8 ? Type::i32 : operands == Type::f64 ? Type::f64 : Type::f32;
}

Image product_node(ProductTerms terms) {
    // A multiply-add in registers costs far less than the read that a launch's length is counted in.
    constexpr double products_in_a_tap = 32;
    // The kernels' vectors run along the columns, so with as few as these the product is turned.
    constexpr std::int64_t few_columns = 16;
    const Image like = terms.left.rows;
    const Type sum = sum_type_for(like.type());
    detail::need_one_buffer({sum, terms.shape}, like);
    fold_batch(terms);
    const bool is_transposed =
        !terms.convolution && terms.right.outer() <= few_columns && terms.left.outer() > terms.right.outer();
    const Image starts(starts_of(terms, is_transposed), like.device());
    if (is_transposed) std::swap(terms.left, terms.right);
    const DeviceLimits limits = detail::limits_for(like);
    const int run = run_length(like.type(), limits);
    const ProductSize size{static_cast<int>(terms.left.outer()), static_cast<int>(terms.right.outer()),
                           padded_depth(terms, run), static_cast<int>(count_of(terms.batch))};
    const DeviceInfo& device = like.device().info();
    const ProductTiling tiling =
        choose_product_tiling(size, like.type(), limits, device.shares_host_memory && device.type != "cpu");
    const int parts = divide_up(size.depth, tiling.part_depth);
    const auto source = core::kernel_source;
    std::vector sources{source("lanes.cl"), source("patches.cl"), source("operands.cl")};
    if (run > 0) sources.push_back(source("runs.cl"));
    sources.push_back(source(tiling.source));
    detail::WholeKernel node(like, std::move(sources), tiling.defines);
    node.define(fmt::format(
        "Entry={} Sum={} LEFT_DEPTH_ACROSS={:d} RIGHT_DEPTH_ACROSS={:d} IS_TRANSPOSED={:d} HAS_ADDEND={:d} "
        "SPLITS_DEPTH={:d} CONVOLVES={:d} IS_TRANSPOSED_CONVOLUTION={:d}",
        opdef::c_name(like.type()), opdef::c_name(sum), terms.left.is_depth_across,
        terms.right.is_depth_across, is_transposed, terms.addend.has_value(), parts > 1,
        terms.convolution.has_value(), terms.convolution && terms.convolution->is_transposed));
    node.define(macros_for_runs(terms, size, run, is_transposed));
    node.move_runs_of(run);
    const std::int64_t blocks = count_blocks(size, tiling.side) * parts;
    detail::Workspace workspace =
        node.workspace(blocks, tiling.group_size, tiling.workspace_bytes,
                       std::min(tiling.part_depth, size.depth) *
                           (tiling.side.width * tiling.side.height / products_in_a_tap / tiling.group_size));
    workspace.grid.is_group_fixed = true;
    const detail::Array left = node.fused_input("left", terms.left.rows),
                        right = node.fused_input("right", terms.right.rows);
    const detail::Array result = node.fused_result("result", {sum, terms.shape});
    const Size extent{size.columns, size.rows};
    const auto multiply = [&](const auto&... target) {
        node.launch("multiply", workspace.grid, left, right, workspace.memory, extent, size.depth, starts,
                    tiling.side, tiling.part_depth, static_cast<int>(blocks), target...);
    };
    if (parts == 1) {
        with_result(node, terms, result, multiply);
        return node.finish(result);
    }
    const detail::Array partial_sums =
        node.blank({sum, {size.columns, std::int64_t{size.rows} * size.matrices * parts}});
    multiply(partial_sums);
    with_result(node, terms, result, [&](const auto&... target) {
        node.launch("add_parts", {size.columns, size.rows * size.matrices, parts}, partial_sums, extent,
                    size.matrices, parts, starts, target...);
    });
    return node.finish(result);
}

}  // namespace cloom::composite

namespace cloom::detail {

Image multiply_matrices(Matrices left, Matrices right, const Dims& batch) {
    const Shape shape{right.outer(), left.outer() * count_of(batch)};
    return composite::product_node({std::move(left), std::move(right), batch, shape});
}

Image convolve(const Image& pixels, const Image& weights, const std::optional<Image>& bias,
               const Convolution& convolution) {
    const Patches& patches = convolution.patches;
    const std::int64_t rows =
        pixels.shape().height / Patches::count(patches.input) * Patches::count(patches.output);
    const std::int64_t depth = weights.shape().height / convolution.groups, columns = weights.shape().width;
    const Dims groups{convolution.groups};
    composite::ProductTerms terms{{pixels, groups, rows, depth},
                                  {weights, groups, depth, columns, false},
                                  groups,
                                  {columns * convolution.groups, rows}};
    if (bias)
        terms.addend = {
            cloom::convert(*bias, composite::sum_type_for(pixels.type())), {}, 1, terms.shape.width};
    terms.beta = 1;
    // A window of one pixel that moves by one has nothing to gather.
    const bool is_plain =
        Patches::count(patches.window) * Patches::count(patches.stride) * convolution.groups == 1 &&
        patches.input == patches.output && patches.before == Patches::Triple{};
    if (!is_plain) terms.convolution = convolution;
    return composite::product_node(std::move(terms));
}

}  // namespace cloom::detail
