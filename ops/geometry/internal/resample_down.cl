/// The second pass of a resampling; see passes.hpp.
/// @internal
/// @types T = f32 f64
/// @types U = u8 i8 u16 i16 f16 f32 f64
/// @size size
/// @sampler src radius=5 border=replicate
/// @table rows type=int inside=yes
/// @table weights type=T inside=yes
/// @param taps fixed=yes
/// @param nudge
/// @param size
/// @param type binds=U
OP U resample_down(Sampler src, Table rows, Table weights, int taps, T nudge, Size size, Position p) {
    src.inside = ALONG_A_ROW;
    T sum = 0;
    UNROLL
    for (int y = 0; y < taps; ++y) {
        const T weight = at(weights, p.y * taps + y);
        const T term = weight * at(src, p.x, border_replicate(at(rows, p.y) + y, src.height));
        if (!U_IS_FLOAT || weight != 0) sum += term;
    }
    return narrow(sum + nudge);
}
