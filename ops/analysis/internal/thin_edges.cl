/// Where the strength peaks across the edge: 2 if it is over `high`, 1 if over `low`, and 0 elsewhere.
/// @internal
/// @window strength radius=1 border=constant type=int
/// @param low
/// @param high
OP uchar thin_edges(Window strength, uchar direction, int low, int high) {
    const int own = at(strength, 0, 0);
    const bool in_row = own > at(strength, -1, 0) & own >= at(strength, 1, 0);
    const bool in_column = own > at(strength, 0, -1) & own >= at(strength, 0, 1);
    const bool falling = own > at(strength, -1, -1) & own > at(strength, 1, 1);
    const bool rising = own > at(strength, 1, -1) & own > at(strength, -1, 1);
    const bool peaks = direction == 0 & in_row | direction == 1 & in_column | direction == 2 & falling |
                       direction == 3 & rising;
    return (peaks & own > low) + (peaks & own > high);
}
