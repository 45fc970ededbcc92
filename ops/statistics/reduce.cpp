#include "arithmetic/internal/precision.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

namespace cloom::composite {
namespace {

/// The squares of a run of bytes fit 32 bits, and so does the sum of a run of 16 bits.
constexpr int block = 16, run = block * block * block;

detail::WholeKernel folding(const Image& terms, const char* file, int order) {
    return {terms,
            {core::kernel_source(file)},
            fmt::format("Sample={} CHANNELS={} ORDER={}", opdef::c_name(terms.type()), terms.shape().channels,
                        order)};
}

Image folded_in_lines(const Image& terms, int dim, int order, const DeviceLimits& limits) {
    constexpr int widest = 2048, cache_line = 64;
    const Size size = extent_of(terms);
    const int runs = divide_up(dim == 0 ? size.height : size.width, run);
    detail::WholeKernel node = folding(terms, "fold_lines.cl", order);
    node.define(fmt::format("IS_FLOAT={:d} WIDEST={}", is_float(terms.type()), widest));
    node.loads_rows();
    const Shape shape = with_size(terms.shape(), dim == 0 ? Size(size.width, runs) : Size(runs, size.height));
    const detail::Array from = node.fused_input("src", terms),
                        result = node.fused_result("dst", {terms.type(), shape});
    if (dim == 0) {
        const int columns =
            std::min(round_up(divide_up(size.width, limits.compute_units), cache_line), widest);
        node.launch("fold_down", detail::work_groups(divide_up(size.width, columns), runs, 1), from, size,
                    columns, result);
    } else {
        const int rows = tile_height(size.height, runs, limits);
        node.launch("fold_across", detail::work_groups(runs, divide_up(size.height, rows), 1), from, size,
                    rows, result);
    }
    return node.finish(result);
}

Image folded_in_groups(const Image& terms, int order) {
    constexpr int group = 64;
    const Type type = terms.type();
    const Size size = extent_of(terms);
    const int runs = divide_up(size.width, run);
    detail::WholeKernel node = folding(terms, "fold_rows.cl", order);
    node.move_runs_of(8);
    const detail::Array from = node.fused_input("src", terms),
                        result =
                            node.fused_result("dst", {type, with_size(terms.shape(), {runs, size.height})});
    node.launch("fold_rows", detail::work_groups(runs, size.height, group, run / group), from, size.width,
                detail::LocalBytes{size_of(type) * terms.shape().channels * block * block}, result);
    return node.finish(result);
}

/// Folds each run at once, where that beats three rounds of blocks.
std::optional<Image> folded_in_runs(const Image& terms, int dim, int order) {
    const DeviceLimits limits = detail::limits_for(terms);
    const Type type = terms.type();
    const std::int64_t length = dim == 0 ? terms.shape().height : terms.shape().width;
    const bool gains = limits.is_cpu && !is_float(type)
                           ? length > block
                           : dim == 1 && length > block * block && type != Type::f16;
    if (!gains || !suits_whole_kernel({type, terms.shape()}, limits)) return {};
    return limits.is_cpu ? folded_in_lines(terms, dim, order, limits) : folded_in_groups(terms, order);
}

}  // namespace

/// Combines all rows into one, or all columns.
/// @opencv reduce
/// @bound rtype=avg within=1
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param dim range=0..1  0 gives one row, and 1 one column.
/// @param rtype default=sum values=sum,avg,max,min,sum2  How they combine; sum2 adds squares.
/// @param type default=open binds=U  The result's type: for sums i64 or the input's float, else the input's.
OP Image reduce(const Image& src, int dim, ReduceType rtype, std::optional<Type> type) {
    const int order = rtype == ReduceType::max ? 1 : rtype == ReduceType::min ? -1 : 0;
    const Type exact = !is_float(src.type()) ? Type::i64
                       : type == Type::f64   ? Type::f64
                                             : register_of(src.type());
    const bool is_small = !is_float(src.type()) && size_of(src.type()) <= (rtype == ReduceType::sum2 ? 1 : 2);
    const Type total = order == 0 ? exact : src.type();
    Image folded = cloom::convert(src, order == 0 && is_small ? Type::i32 : total);
    if (rtype == ReduceType::sum2) folded = primitive::square(folded);
    const auto length = [&] { return dim == 0 ? folded.shape().height : folded.shape().width; };
    const auto count = static_cast<double>(length());
    const std::optional<Image> runs = folded_in_runs(folded, dim, order);
    if (runs) folded = *runs;
    for (int covered = runs ? run : 1; length() > 1; covered = std::min(covered * block, run)) {
        folded = primitive::fold_blocks(covered < run ? folded : cloom::convert(folded, total),
                                        dim == 0 ? Size(1, block) : Size(block, 1), order,
                                        order == 0 ? Border::constant : Border::replicate);
    }
    folded = cloom::convert(folded, total);
    if (rtype != ReduceType::avg) return cloom::convert(folded, type.value_or(folded.type()));
    return cloom::convert(cloom::convert(folded, fine_type(src)), type.value_or(src.type()), 1 / count);
}

}  // namespace cloom::composite
