/// Each statistic over one divisor, or 0 over 0. It is a sum of one term, since that is f64 on every device.
/// @internal
/// @size 1
/// @table values type=Fine converts=yes
/// @table divisor type=Fine converts=yes
/// @param count
/// @param root fixed=yes  Take the square root.
/// @gives count
/// @reduce return by=sum
OP Fine quotient(Table values, Table divisor, int count, bool root, Position p) {
    const Fine value = at(divisor, 0) != 0 ? at(values, p.channel) / at(divisor, 0) : 0;
    return root ? sqrt(value) : value;
}
