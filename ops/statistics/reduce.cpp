#include "arithmetic/internal/precision.hpp"
#include "detail/routines.hpp"

namespace cloom::composite {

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
    // The squares of a run of bytes fit 32 bits, and so does the sum of a run of 16 bits.
    constexpr int block = 16, run = block * block * block;
    const bool takes_runs = dim == 1 && !is_float(src.type()) && detail::limits_for(src).is_cpu;
    const bool is_small = !is_float(src.type()) && size_of(src.type()) <= (rtype == ReduceType::sum2 ? 1 : 2);
    const Type total = order == 0 ? exact : src.type();
    Image folded = cloom::convert(src, order == 0 && is_small ? Type::i32 : total);
    if (rtype == ReduceType::sum2) folded = primitive::square(folded);
    const auto length = [&] { return dim == 0 ? folded.shape().height : folded.shape().width; };
    const auto count = static_cast<double>(length());
    int covered = takes_runs ? run : 1;
    if (takes_runs) folded = primitive::fold_runs(folded, run, order);
    for (; length() > 1; covered = std::min(covered * block, run)) {
        folded = primitive::fold_blocks(covered < run ? folded : cloom::convert(folded, total),
                                        dim == 0 ? Size(1, block) : Size(block, 1), order,
                                        order == 0 ? Border::constant : Border::replicate);
    }
    folded = cloom::convert(folded, total);
    if (rtype != ReduceType::avg) return cloom::convert(folded, type.value_or(folded.type()));
    return cloom::convert(cloom::convert(folded, fine_type(src)), type.value_or(src.type()), 1 / count);
}

}  // namespace cloom::composite
