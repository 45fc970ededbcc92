/// A histogram for each tile, one after the other.
/// @internal
/// @types T = u8 u16
/// @param tile
/// @param across  The tiles in a row.
/// @param bins
/// @reduce return by=count bins=bins type=int
OP int count_in_tiles(T src, Size tile, int across, int bins, Position p) {
    // No CPU divides several integers at once. The quotient of floats is at most 1 too small.
    const int guess = p.x * (1.0f / tile.width) - 0.25f,
              column = guess + (p.x - guess * tile.width >= tile.width);
    return (p.y / tile.height * across + column) * (WHITE + 1) + src;
}
