// The cell that a sample lies in, and how far into it. Vectors would keep a CPU from working on several
// pixels at once.
INLINE int cell_of(float sample, int side, float* past) {
    const float level = sample / (float)WHITE, place = (level > 0 ? level < 1 ? level : 1 : 0) * (side - 1);
    const int cell = min((int)place, side - 2);
    *past = place - cell;
    return cell;
}

// One channel, between the corners of a cell.
INLINE T mixed(Table cube, int column, int row, int side, float red, float green, float blue) {
    float sum = 0;
    UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        const int y = row + corner / 2 * side + corner % 2;
        const float low = at(cube, column, y), high = at(cube, column + 3, y);
        sum += (corner % 2 ? green : 1 - green) * (corner / 2 ? blue : 1 - blue) * (low + (high - low) * red);
    }
    return narrow(sum * (float)WHITE);
}

/// The arithmetic of lut_3d.
/// @internal
/// @types T = u8 u16 f16 f32
/// @input src channels=any
/// @table cube type=Real converts=yes inside=yes
/// @param side
OP T4 look_up_cube(T4 src, Table cube, int side) {
    float red, green, blue;
    const int column = 3 * cell_of(src.x, side, &red),
              row = cell_of(src.z, side, &blue) * side + cell_of(src.y, side, &green);
    return (T4)(mixed(cube, column, row, side, red, green, blue),
                mixed(cube, column + 1, row, side, red, green, blue),
                mixed(cube, column + 2, row, side, red, green, blue), src.w);
}
