/// Tables: by column and row, past the end, and converted from a statistic.
/// @table cells type=short
/// @table limit type=Fine converts=yes
/// @table scale type=Real converts=yes
OP int look_up(uchar v, Table cells, Table limit, Table scale) {
    const int entry = at(cells, v % cells.width, v % cells.height) + at(cells, v / 16) * cells.size;
    return entry + (int)at(limit, 0) * (int)at(scale, 0);
}
