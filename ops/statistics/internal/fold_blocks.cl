/// The sum, the least or the greatest sample of each block.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @size ceil(src/block)
/// @sampler src radius=[0, block] border=constant
/// @param block fixed=yes
/// @param order fixed=yes  0 for the sum, -1 for the least and 1 for the greatest.
OP T fold_blocks(Sampler src, Size block, int order, Position p) {
    const int x = p.x * block.width, y = p.y * block.height;
    T total = at(src, x, y);
    UNROLL
    for (int i = 1; i < block.width * block.height; ++i) {
        const T sample = at(src, x + i % block.width, y + i / block.width);
        total = order == 0 ? total + sample : (order > 0 ? sample > total : sample < total) ? sample : total;
    }
    return total;
}
