/// The standard deviation of each channel, from exact sums of bytes and of their squares.
/// @internal
/// @size 1
/// @table sums type=Fine converts=yes
/// @table squares type=Fine converts=yes
/// @table pixels type=Fine converts=yes
/// @param count
/// @gives count
/// @reduce return by=sum
OP Fine deviation(Table sums, Table squares, Table pixels, int count, Position p) {
    const Fine n = at(pixels, 0), sum = at(sums, p.channel);
    if (n == 0) return 0;
    // Around the level nearest to the mean, the sums are still exact, and little cancels.
    const Fine level = rint(sum / n), rest = sum - level * n;
    return sqrt((at(squares, p.channel) - level * (sum + rest) - rest * rest / n) / n);
}
