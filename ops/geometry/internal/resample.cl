/// Weighs a rectangle of samples. For each column and each row of the result, the tables give its first tap
/// and its weights.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @size size
/// @sampler src radius=5 border=replicate
/// @table columns type=int inside=yes
/// @table across type=Real inside=yes
/// @table rows type=int inside=yes
/// @table down type=Real inside=yes
/// @param taps fixed=yes
/// @param size
OP T resample(Sampler src, Table columns, Table across, Table rows, Table down, Size taps, Size size,
              Position p) {
    const int left = at(columns, p.x), top = at(rows, p.y);
    src.in_pairs = 1;
    Real sum = 0;
    UNROLL
    for (int y = 0; y < taps.height; ++y) {
        Real row = 0;
        UNROLL
        for (int x = 0; x < taps.width; ++x) {
            src.pair = left + (x & ~1);
            const Real weight = at(across, p.x * taps.width + x);
            // An infinity under a weight of zero must not spoil the sum.
            if (!T_IS_FLOAT || weight != 0) row += weight * at(src, left + x, top + y);
        }
        const Real weight = at(down, p.y * taps.height + y);
        if (!T_IS_FLOAT || weight != 0) sum += weight * row;
    }
    return narrow(sum);
}
