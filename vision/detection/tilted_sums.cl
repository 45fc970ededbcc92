// The tilted integral holds, at each corner, the sum of the triangle that stands on the pixel above and to
// its left. In each row, that is a sum up to one diagonal less a sum up to another. A work-item walks down
// one diagonal.
KERNEL void add_diagonals(IN(uint, sums), int2 size, int is_rising, OUT(uint, tilted)) {
    PLACE(size.x + size.y, 1);
    uint total = 0;
    for (int row = 1; row < size.y; ++row) {
        const int column = is_rising ? x - row : x - size.y + row;
        if (is_rising ? column < 0 : column >= size.x) return;
        const int end = clamp(is_rising ? column : column - 1, 0, size.x - 1);
        total += AT(sums, end, row) - AT(sums, end, row - 1);
        if (column >= 0 && column < size.x)
            AT(tilted, column, row) = is_rising ? total : AT(tilted, column, row) - total;
    }
}
