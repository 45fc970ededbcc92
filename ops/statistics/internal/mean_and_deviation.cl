/// The mean and the standard deviation of each channel, from exact sums of bytes and of their squares.
/// @internal
/// @size 1
/// @table sums type=Fine converts=yes
/// @table squares type=Fine converts=yes
/// @table pixels type=Fine converts=yes
/// @param count
/// @gives count
/// @reduce mean by=sum
/// @reduce deviation by=sum
OP void mean_and_deviation(Table sums, Table squares, Table pixels, int count, Position p, Fine* mean,
                           Fine* deviation) {
    const Fine n = fmax(at(pixels, 0), 1), sum = at(sums, p.channel);
    *mean = sum / n;
    // Around the level nearest to the mean, the sums are still exact, and little cancels.
    const Fine level = rint(*mean), rest = sum - level * n;
    *deviation = sqrt((at(squares, p.channel) - level * (sum + rest) - rest * rest / n) / n);
}
