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
    detail::WholeKernel node = kernels_on(
        rows, "windows.cl", fmt::format("POOLING={} IS_TRANSPOSED_CONVOLUTION=0", static_cast<int>(pooling)));
    const detail::Array from = node.fused_input("src", rows),
                        result =
                            node.fused_result("dst", gives_rows ? Type::i32 : register_of(rows.type()), size);
    const Runs runs(size, static_cast<double>(detail::Patches::count(patches.window)));
    node.launch("pool", runs.grid, from, result, size, runs.each, table,
                weights ? cloom::convert(*weights, register_of(rows.type())) : table);
    const Type type = gives_rows ? Type::i32 : tensor.type;
    return on_device(cloom::convert(node.finish(result), Target::stored(type)), type, dims, layout);
}

}  // namespace cloom::nn
