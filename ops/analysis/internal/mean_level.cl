/// A row with about the mean of each channel, from their sums. For whole samples it is whole, so that a
/// sample less it is exact.
/// @internal
/// @size [channels, 1]
/// @table sums type=Fine converts=yes
/// @param channels
/// @param area
/// @param is_whole
OP float mean_level(Table sums, int channels, float area, bool is_whole, Position p) {
    const float mean = at(sums, p.x) / area;
    return is_whole ? (int)mean : mean;
}
