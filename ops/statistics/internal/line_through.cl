/// The scale and the offset that take the least of `lows` to `bottom`, and the greatest of `highs` to `top`.
/// @internal
/// @size [2, 1]
/// @table lows type=Fine converts=yes
/// @table highs type=Fine converts=yes
/// @param bottom
/// @param top
OP Fine line_through(Table lows, Table highs, Fine bottom, Fine top, Position p) {
    Fine low = at(lows, 0), high = at(highs, 0);
    for (int c = 1; c < highs.size; ++c) low = fmin(low, at(lows, c)), high = fmax(high, at(highs, c));
    const Fine scale = high - low > 0x1p-52f ? (top - bottom) * (1 / (high - low)) : 0;
    return p.x == 0 ? scale : bottom - low * scale;
}
