#include "internal/pictures.hpp"

namespace cloom::composite {
namespace {

/// The slopes whose blocks are compared, and how.
struct Blocks {
    Image left, right, texture;
    /// The columns and rows at which a block fits at every disparity.
    Size matched;
    int disparities, side, least_texture, uniqueness;
};

void match_in_strips(WholeKernel& node, const Blocks& blocks, Array disparities) {
    // With 64 disparities, the sums of so many columns stay in the first cache.
    constexpr int width = 128;
    const auto limits = limits_for(blocks.left);
    const int across = divide_up(blocks.matched.width, width), covered = width + blocks.side - 1,
              wanted = limits.tuning.strips_per_unit * limits.compute_units;
    const Size strip{width, divide_up(blocks.matched.height, divide_up(wanted, across))};
    const int down = divide_up(blocks.matched.height, strip.height);
    const Array scratch = node.blank(Type::u16, {covered * blocks.disparities, across * down});
    node.launch("match_strips",
                work_groups(across, down, 1, 1.0 * covered * strip.height * blocks.disparities), blocks.left,
                blocks.right, blocks.matched, strip, blocks.texture, blocks.least_texture, blocks.uniqueness,
                scratch, disparities);
}

/// The costs of a whole picture would not fit a phone.
void match_in_bands(WholeKernel& node, const Blocks& blocks, Array disparities) {
    const Device place = blocks.left.device();
    const DeviceInfo& device = place.info();
    const auto room =
        static_cast<int>(std::min<std::uint64_t>(device.largest_allocation_bytes / 2,
                                                 (device.shares_host_memory ? 32U : 512U) << 20U) /
                         static_cast<std::uint64_t>(node.batch()));
    const Size matched = blocks.matched;
    const int rows =
        std::min(matched.height, std::max(room / (2 * blocks.disparities * matched.width) - blocks.side, 16));
    const int eights = blocks.disparities / 8;
    const Array costs = node.blank(Type::u16, {8 * matched.width, (rows + blocks.side - 1) * eights});
    for (int top = 0; top < matched.height; top += rows) {
        const Size band{matched.width, std::min(rows, matched.height - top)};
        node.launch("row_costs", {band.width, (band.height + blocks.side - 1) * eights, 8.0 * blocks.side},
                    blocks.left, blocks.right, band, top, costs);
        node.launch("choose",
                    {band.width, divide_up(band.height, 16), (32.0 + blocks.side) * blocks.disparities},
                    costs, band, top, blocks.texture, blocks.least_texture, blocks.uniqueness, disparities);
    }
}

}  // namespace

/// How far to the left each pixel of a rectified left picture lies in the right one, in sixteenths of a
/// pixel, as i16. It is -16 where no match is sure, or no block fits.
/// @opencv StereoBM
/// @types T = u8
/// @channels 1
/// @input right  The right picture.
/// @param num_disparities default=64 range=16..512  How many are tried, from 0 on; a multiple of 16.
/// @param block_size default=21 range=5..255 parity=odd  The side of the blocks that are compared.
/// @param texture_threshold default=10 range=0..  A block with less slope in all is not matched.
/// @param uniqueness_ratio default=15 range=0..500  By how many percent the best match must beat the others.
OP Image stereo_bm(const Image& src, const Image& right, int num_disparities, int block_size,
                   int texture_threshold, int uniqueness_ratio) {
    const Size size = size_of_picture("src", src);
    check_alike(src, "right", right);
    if (num_disparities % 16 != 0)
        refuse_argument("num_disparities", "num_disparities must be a multiple of 16, but is {}",
                        num_disparities);
    const Size matched{size.width - num_disparities - block_size + 2, size.height - block_size + 1};
    if (matched.width < 1 || matched.height < 1)
        refuse("blocks of {} at {} disparities need pictures of at least {}x{}, but these are {}x{}",
               block_size, num_disparities, num_disparities + block_size - 1, block_size, size.width,
               size.height);

    WholeKernel sloping(src, {kernel_source("slopes.cl")});
    const std::vector clipped{sloping.blank(Type::u8, size), sloping.blank(Type::u8, size)};
    sloping.launch("slopes", {size, 6}, src, size, clipped[0]);
    sloping.launch("slopes", {size, 6}, right, size, clipped[1]);
    const Images slopes = sloping.finish(clipped);
    const Image texture = cloom::box_filter(cloom::absdiff(slopes[0], 31), block_size, -1, false, Type::i32);
    const Blocks blocks{slopes[0],       slopes[1],  texture,           matched,
                        num_disparities, block_size, texture_threshold, uniqueness_ratio};
    const bool is_cpu = limits_for(src).is_cpu;
    WholeKernel node(
        src,
        {kernel_source("disparities.cl"), kernel_source(is_cpu ? "block_strips.cl" : "block_matching.cl")},
        fmt::format("DISPARITIES={} BLOCK={} LANES={}", num_disparities, block_size, is_cpu ? 16 : 8));
    const Array disparities = node.blank(Type::i16, size);
    node.launch("clear", size, size, disparities);
    (is_cpu ? match_in_strips : match_in_bands)(node, blocks, disparities);
    return node.finish(disparities);
}

}  // namespace cloom::composite
