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
    constexpr int run = 4096;
    const bool takes_runs = dim == 1 && !is_float(src.type()) && detail::limits_for(src).is_cpu;
    const bool is_small = size_of(src.type()) <= (rtype == ReduceType::sum2 ? 1 : 2);
    Image folded = order != 0 ? src : cloom::convert(src, takes_runs && is_small ? Type::i32 : exact);
    if (rtype == ReduceType::sum2) folded = primitive::square(folded);
    const auto length = [&] { return dim == 0 ? folded.shape().height : folded.shape().width; };
    const auto count = static_cast<double>(length());
    if (takes_runs)
        folded = cloom::convert(primitive::fold_runs(folded, run, order), order == 0 ? exact : src.type());
    while (length() > 1)
        folded = primitive::fold_blocks(folded, dim == 0 ? Size(1, 16) : Size(16, 1), order,
                                        order == 0 ? Border::constant : Border::replicate);
    if (rtype != ReduceType::avg) return cloom::convert(folded, type.value_or(folded.type()));
    return cloom::convert(cloom::convert(folded, fine_type(src)), type.value_or(src.type()), 1 / count);
}

}  // namespace cloom::composite
