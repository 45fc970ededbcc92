#include "arithmetic/internal/precision.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

namespace cloom::composite {
namespace {

/// The squares of a run of bytes fit 32 bits, and so does the sum of a run of 16 bits.
constexpr int block = 16, run = block * block * block;

/// Folds each run of a row at once, where that beats three rounds of blocks.
std::optional<Image> folded_in_runs(const Image& terms, int order) {
    const DeviceLimits limits = detail::limits_for(terms);
    const Type type = terms.type();
    if (limits.is_cpu && !is_float(type)) return primitive::fold_runs(terms, run, order);
    const Size size = extent_of(terms);
    const int channels = terms.shape().channels, runs = divide_up(size.width, run),
              group = limits.is_cpu ? 1 : 64;
    if (size.width <= block * block || type == Type::f16 ||
        !suits_whole_kernel({type, terms.shape()}, limits))
        return {};
    detail::WholeKernel node(
        terms, {core::kernel_source("fold_rows.cl")},
        fmt::format("Sample={} CHANNELS={} ORDER={}", opdef::c_name(type), channels, order));
    node.move_runs_of(8);
    const detail::Array from = node.fused_input("src", terms),
                        result =
                            node.fused_result("dst", {type, with_size(terms.shape(), {runs, size.height})});
    node.launch("fold_rows", detail::work_groups(runs, size.height, group, run / group), from, size.width,
                detail::LocalBytes{size_of(type) * channels * block * block}, result);
    return node.finish(result);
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
    const std::optional<Image> runs = dim == 1 ? folded_in_runs(folded, order) : std::nullopt;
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
