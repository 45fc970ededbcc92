/// As resample, for bytes and whole weights, rounded half up once.
/// @internal
/// @types T = u8
/// @size size
/// @sampler src radius=5 border=replicate
/// @table columns type=int inside=yes
/// @table across type=short inside=yes
/// @table rows type=int inside=yes
/// @table down type=short inside=yes
/// @param taps fixed=yes
/// @param bits fixed=yes  Those after the point, of both weights together.
/// @param size
OP T resample_whole(Sampler src, Table columns, Table across, Table rows, Table down, int taps, int bits,
                    Size size, Position p) {
    const int left = at(columns, p.x), top = at(rows, p.y);
    int sum = 1 << (bits - 1);
    if (taps == 2) {
        // Only with no loop does a CPU work on several pixels at once.
        src.in_pairs = 1;
        src.pair = left;
        UNROLL
        for (int y = 0; y < 2; ++y)
            sum += at(down, 2 * p.y + y) * (at(across, 2 * p.x) * at(src, left, top + y) +
                                            at(across, 2 * p.x + 1) * at(src, left + 1, top + y));
        return narrow(sum >> bits);
    }
    for (int y = 0; y < taps; ++y) {
        int row = 0;
        for (int x = 0; x < taps; ++x) row += at(across, p.x * taps + x) * at(src, left + x, top + y);
        sum += at(down, p.y * taps + y) * row;
    }
    return narrow(sum >> bits);
}
