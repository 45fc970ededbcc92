/// Parameters of each kind, and the constants of a type variable.
/// Its summary has two lines.
/// @opencv none
/// @bound always within=1 relative=1e-6 share=0.01  It is here only to be read.
/// @types T = u8 u16
/// @alpha keep
/// @channels 1 3 4
/// @param ceiling default=WHITE round=down  The greatest result.
/// @param step default=3 range=1..99 parity=odd
/// @param gain default=1.5f range=0..
/// @param shift default=1 range=..4 fixed=yes
/// @param inverts default=false
/// @param side default=left values=left,right
OP T tone(T v, T ceiling, int step, float gain, int shift, bool inverts, int side) {
    const Wide stepped = widen(v) / step * step >> shift;
    const T scaled = narrow(stepped * gain + (side == SIDE_RIGHT ? T_BITS : side == SIDE_LEFT ? 0 : 99));
    return min((T)(inverts && !T_IS_FLOAT ? T_MAX - scaled + T_MIN : scaled), ceiling);
}
