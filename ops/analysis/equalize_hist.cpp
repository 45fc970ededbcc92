#include "detail/routines.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// Spreads the gray levels so that each is about as common as any other.
/// @opencv equalizeHist
/// @types T = u8
/// @channels 1
OP Image equalize_hist(const Image& src) {
    constexpr int items = 32;
    const Image counts = primitive::count_levels(src, 256, Type::i32);
    detail::WholeKernel node(counts, {core::kernel_source("scan.cl"), core::kernel_source("equalize.cl")});
    const detail::Array table = node.statistic(Type::u8, 256);
    node.launch("equalize", detail::work_groups(1, 1, items), counts,
                detail::LocalBytes{sizeof(int) * 2 * items}, table);
    return primitive::look_up(src, node.finish(table), Type::u8);
}

}  // namespace cloom::composite
