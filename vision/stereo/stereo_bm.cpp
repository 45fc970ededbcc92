#include "internal/pictures.hpp"

namespace cloom::composite {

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
    WholeKernel node(src, {kernel_source("block_matching.cl")},
                     fmt::format("DISPARITIES={} BLOCK={}", num_disparities, block_size));
    const Array disparities = node.blank(Type::i16, size);
    node.launch("clear", size, size, disparities);

    // The costs of a whole picture would not fit a phone, nor a CPU's cache.
    const Device place = src.device();
    const DeviceInfo& device = place.info();
    const auto room =
        static_cast<int>(std::min<std::uint64_t>(device.largest_allocation_bytes / 2,
                                                 (device.shares_host_memory ? 32U : 512U) << 20U) /
                         static_cast<std::uint64_t>(node.batch()));
    const int rows =
        std::min(matched.height, std::max(room / (2 * num_disparities * matched.width) - block_size, 16));
    const int eights = num_disparities / 8;
    const Array costs = node.blank(Type::u16, {8 * matched.width, (rows + block_size - 1) * eights});
    for (int top = 0; top < matched.height; top += rows) {
        const Size band{matched.width, std::min(rows, matched.height - top)};
        node.launch("row_costs", {band.width, (band.height + block_size - 1) * eights, 8.0 * block_size},
                    slopes[0], slopes[1], band, top, costs);
        node.launch("choose", {band.width, divide_up(band.height, 16), (32.0 + block_size) * num_disparities},
                    costs, band, top, texture, texture_threshold, uniqueness_ratio, disparities);
    }
    return node.finish(disparities);
}

}  // namespace cloom::composite
