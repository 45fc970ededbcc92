/// A histogram for each tile, one after the other.
/// @internal
/// @types T = u8 u16
/// @param tile
/// @param across  The tiles in a row.
/// @param bins
/// @reduce return by=count bins=bins type=int
OP int count_in_tiles(T src, Size tile, int across, int bins, Position p) {
    return (p.y / tile.height * across + p.x / tile.width) * (WHITE + 1) + src;
}
