/// The scale and the offset that take the least of `lows` to `bottom`, and the greatest of `highs` to `top`.
/// @internal
/// @size 1
/// @table lows type=Fine converts=yes
/// @table highs type=Fine converts=yes
/// @param bottom
/// @param top
/// @reduce line by=writes bins=2
OP void line_through(Table lows, Table highs, Fine bottom, Fine top, Fine* line) {
    Fine low = at(lows, 0), high = at(highs, 0);
    for (int c = 1; c < highs.size; ++c) low = fmin(low, at(lows, c)), high = fmax(high, at(highs, c));
    const Fine scale = high - low > 0x1p-52f ? (top - bottom) * (1 / (high - low)) : 0;
    line[0] = scale;
    line[1] = bottom - low * scale;
}
