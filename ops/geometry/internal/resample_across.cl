/// The first pass of a resampling; see passes.hpp.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @size size
/// @sampler src radius=0 border=replicate
/// @table columns type=int inside=yes
/// @table weights type=Real inside=yes
/// @param taps fixed=yes
/// @param size
OP Real resample_across(Sampler src, Table columns, Table weights, int taps, Size size, Position p) {
    const int left = at(columns, p.x);
    src.in_pairs = 1;
    Real sum = 0;
    UNROLL
    for (int x = 0; x < taps; ++x) {
        src.pair = left + (x & ~1);
        const Real weight = at(weights, p.x * taps + x), term = weight * at(src, left + x, p.y);
        if (!T_IS_FLOAT || weight != 0) sum += term;
    }
    return sum;
}
