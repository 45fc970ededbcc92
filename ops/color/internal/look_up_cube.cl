// The colour at a place along the red axis.
INLINE float3 along_red(Table cube, int red, float past, int row) {
    const float3 low =
        (float3)(at(cube, 3 * red, row), at(cube, 3 * red + 1, row), at(cube, 3 * red + 2, row));
    const float3 high =
        (float3)(at(cube, 3 * red + 3, row), at(cube, 3 * red + 4, row), at(cube, 3 * red + 5, row));
    return low + (high - low) * past;
}

/// The arithmetic of lut_3d.
/// @internal
/// @types T = u8 u16 f16 f32
/// @input src channels=any
/// @table cube type=Real converts=yes
/// @param side
OP T4 look_up_cube(T4 src, Table cube, int side) {
    const float3 place = fmin(fmax(convert_float3(src.xyz) / (float)WHITE, 0.0f), 1.0f) * (float)(side - 1);
    const int3 cell = min(convert_int3(place), side - 2);
    const float3 past = place - convert_float3(cell);
    float3 sum = 0;
    UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        const float weight = (corner % 2 ? past.y : 1 - past.y) * (corner / 2 ? past.z : 1 - past.z);
        sum += weight * along_red(cube, cell.x, past.x, (cell.z + corner / 2) * side + cell.y + corner % 2);
    }
    return (T4)(narrow(sum * (float)WHITE), src.w);
}
