/// The sum or the greatest of a statistic's channels, as f64.
/// @internal
/// @size 1
/// @table values type=Fine converts=yes
/// @param greatest fixed=yes
/// @param root fixed=yes  Take the square root.
/// @reduce return by=sum
OP Fine over_channels(Table values, bool greatest, bool root) {
    Fine total = 0;
    for (int c = 0; c < values.size; ++c)
        total = greatest ? fmax(total, at(values, c)) : total + at(values, c);
    return root ? sqrt(total) : total;
}
