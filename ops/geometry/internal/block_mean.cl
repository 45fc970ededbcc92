/// The mean of each block of pixels.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @size src/block
/// @sampler src radius=0 border=replicate
/// @param block
/// @param share  One over the block's area.
/// @param nudge  Added before rounding to even.
OP T block_mean(Sampler src, Size block, Real share, Real nudge, Position p) {
    Wide sum = 0;
    for (int y = 0; y < block.height; ++y) {
        for (int x = 0; x < block.width; ++x) sum += at(src, p.x * block.width + x, p.y * block.height + y);
    }
    return narrow(sum * share + nudge);
}
