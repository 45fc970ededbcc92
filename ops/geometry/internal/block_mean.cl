/// The mean of each block of pixels.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @size src/block
/// @sampler src radius=0 border=replicate
/// @param block
/// @param small_block fixed=yes  The block, if it is small enough to compile in; else 0.
/// @param share  One over the block's area.
/// @param half_up fixed=yes  Rounds the mean of four integers half up, and not to even.
OP T block_mean(Sampler src, Size block, Size small_block, Real share, bool half_up, Position p) {
    if (small_block.width > 0) block = small_block;
    src.inside = true;
    Wide sum = 0;
    UNROLL
    for (int y = 0; y < block.height; ++y) {
        UNROLL
        for (int x = 0; x < block.width; ++x) sum += at(src, p.x * block.width + x, p.y * block.height + y);
    }
#if !T_IS_FLOAT
    if (half_up) return (sum + 2) >> 2;
#endif
    return narrow(sum * share);
}
