#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/// Where the strength peaks across the edge: 2 if it is over `high`, 1 if over `low`, and 0 elsewhere.
/// @internal
/// @window strength radius=1 border=constant type=int
/// @param low
/// @param high
OP uchar thin_edges(Window strength, uchar direction, int low, int high) {
    const int own = at(strength, 0, 0);
    // What a peak must be over. It may equal the neighbour after it in a row or a column.
    const int in_row = GREATER(at(strength, -1, 0), at(strength, 1, 0) - 1);
    const int in_column = GREATER(at(strength, 0, -1), at(strength, 0, 1) - 1);
    const int falling = GREATER(at(strength, -1, -1), at(strength, 1, 1));
    const int rising = GREATER(at(strength, 1, -1), at(strength, -1, 1));
    // A chain of comparisons would become a switch, which keeps a CPU's loop scalar.
    const int straight = direction & 1 ? in_column : in_row, slanted = direction & 1 ? rising : falling;
    const int around = direction & 2 ? slanted : straight;
    return (own > GREATER(around, low)) + (own > GREATER(around, high));
}
