#include "base/samples.hpp"
#include "detail/routines.hpp"
#include "layout/internal/extent.hpp"

#include <algorithm>

namespace cloom::composite {

/// Equalizes each region by its own histogram, with a limit on the gain in contrast.
/// @opencv CLAHE
/// @types T = u8 u16
/// @channels 1
/// @param clip_limit default=40 range=0..  How many times its even share a level may keep; 0 is no limit.
/// @param tile_grid_size default=8 range=1..256  The number of tiles, across and down.
OP Image clahe(const Image& src, double clip_limit, Size tile_grid_size) {
    const auto [across, down] = tile_grid_size;
    const auto [width, height] = extent_of(src);
    const int levels = static_cast<int>(highest_of(src.type())) + 1;
    const int most_tiles = (1 << 24) / levels;
    if (across * down > most_tiles)
        refuse_argument("tile_grid_size", "there may be {} tiles, but there are {}", most_tiles,
                        across * down);
    // Unless both sides divide, OpenCV lengthens both.
    const int more = width % across == 0 && height % down == 0 ? 0 : 1;
    const Size tile{width / across + more, height / down + more};
    const Image whole_tiles =
        more == 0 ? src : rectangle_of(src, 0, {tile.width * across, tile.height * down}, Border::reflect101);
    const double area = static_cast<double>(tile.width) * tile.height;
    const auto limit =
        static_cast<int>(clip_limit > 0 ? std::clamp(clip_limit * area / levels, 1.0, area) : area);
    const Image counts = primitive::count_in_tiles(whole_tiles, tile, across, across * down * levels);
    detail::WholeKernel node(
        counts, {core::kernel_source("clipped_tables.cl")},
        src.type() == Type::u8 ? "Sample=uchar LEVELS=256" : "Sample=ushort LEVELS=65536");
    const detail::Array tables = src.type() == Type::u8
                                     ? node.statistic(Type::u32, (across + 1) * (down + 1) * levels)
                                     : node.statistic(src.type(), across * down * levels);
    const int items = detail::limits_for(src).is_cpu ? 1 : 64;
    node.launch("clip_tables", detail::work_groups(across * down, 1, items), counts, tile_grid_size, limit,
                double{static_cast<float>(levels - 1) / static_cast<float>(area)},
                detail::LocalBytes{sizeof(int) * items}, tables);
    return primitive::blend_tables(src, node.finish(tables), tile_grid_size, 1.0 / tile.width,
                                   1.0 / tile.height);
}

}  // namespace cloom::composite
