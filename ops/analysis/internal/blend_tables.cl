/// Looks each sample up in the tables of the four nearest tiles, and blends the entries.
/// @internal
/// @types T = u8 u16
/// @types U = u16 u32
/// @table tables type=U  As clip_tables lays them out.
/// @param grid
/// @param per_column  One over a tile's width.
/// @param per_row  One over its height.
OP T blend_tables(T src, Table tables, Size grid, float per_column, float per_row, Position p) {
    const float u = p.x * per_column - 0.5f, v = p.y * per_row - 0.5f;
    const int column = (int)(u + 1) - 1, row = (int)(v + 1) - 1;
    float sum = 0;
    UNROLL
    for (int k = 0; k < 2; ++k) {
#if T_BITS == 8
        const uint corners = at(tables, ((row + 1) * (grid.width + 1) + column + 1) * 256 + src);
        const float left = (int)(corners >> 16 * k & 255), right = (int)(corners >> 16 * k >> 8 & 255);
#else
        const int first = clamp(row + k, 0, grid.height - 1) * grid.width;
        const float left = at(tables, (first + max(column, 0)) * (WHITE + 1) + src);
        const float right = at(tables, (first + min(column + 1, grid.width - 1)) * (WHITE + 1) + src);
#endif
        sum += (left * (1 - (u - column)) + right * (u - column)) * (k == 0 ? 1 - (v - row) : v - row);
    }
    return narrow(sum);
}
