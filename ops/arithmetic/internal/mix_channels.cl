INLINE Real mixed(T4 pixel, Table m, int row, int inputs, bool shifts) {
    Real sum = at(m, 0, row) * pixel.x;
    if (inputs > 1) sum += at(m, 1, row) * pixel.y;
    if (inputs > 2) sum += at(m, 2, row) * pixel.z;
    if (inputs > 3) sum += at(m, 3, row) * pixel.w;
    return shifts ? sum + at(m, inputs, row) : sum;
}

#define ROW(row) (row < outputs ? mixed(src, m, row, inputs, shifts) : 0)

/// The arithmetic of transform.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @input src channels=any
/// @table m type=Real converts=yes
/// @param inputs fixed=yes
/// @param outputs fixed=yes
/// @param shifts fixed=yes
/// @gives outputs
OP T4 mix_channels(T4 src, Table m, int inputs, int outputs, bool shifts) {
    return narrow((Real4)(ROW(0), ROW(1), ROW(2), ROW(3)));
}
