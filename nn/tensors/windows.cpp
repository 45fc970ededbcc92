#include "tensors/windows.hpp"

#include "base/samples.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

#include <fmt/format.h>

namespace cloom::nn {

Tensor pooled(const Tensor& tensor, const detail::Patches& patches, const Dims& dims, Pooling pooling,
              const std::optional<Image>& weights) {
    const Layout layout = channels_last(tensor.rank());
    const Image rows = rows_in(tensor, layout), table(patches.table(1), Target::device());
    const Size size{static_cast<int>(dims[1]), static_cast<int>(count_of(dims) / dims[1])};
    const bool gives_rows = pooling == Pooling::row_of_max;
    // A CPU converts them faster in a pass of their own, and on a GPU that would cost a launch.
    const bool reads_halves = weights && weights->type() == Type::f16 && !detail::limits_for(rows).is_cpu;
    detail::WholeKernel node =
        kernels_on(rows, "windows.cl",
                   fmt::format("POOLING={} IS_TRANSPOSED_CONVOLUTION=0 READS_HALVES={:d}",
                               static_cast<int>(pooling), reads_halves));
    const detail::Array from = node.fused_input("src", rows),
                        result =
                            node.fused_result("dst", gives_rows ? Type::i32 : register_of(rows.type()), size);
    const Runs runs(size, static_cast<double>(detail::Patches::count(patches.window)));
    node.launch("pool", runs.grid, from, result, size, runs.each, table,
                !weights       ? table
                : reads_halves ? *weights
                               : cloom::convert(*weights, register_of(rows.type())));
    const Type type = gives_rows ? Type::i32 : tensor.type;
    return on_device(cloom::convert(node.finish(result), Target::stored(type)), type, dims, layout);
}

}  // namespace cloom::nn
