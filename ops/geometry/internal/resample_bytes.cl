/// As resample with two taps each way, for weights in 2048ths, and with OpenCV's roundings.
/// @internal
/// @types T = u8
/// @size size
/// @sampler src radius=2 border=replicate
/// @table columns type=int inside=yes
/// @table across type=short inside=yes
/// @table rows type=int inside=yes
/// @table down type=short inside=yes
/// @param size
OP T resample_bytes(Sampler src, Table columns, Table across, Table rows, Table down, Size size, Position p) {
    const int left = at(columns, p.x), top = at(rows, p.y);
    src.in_pairs = 1;
    src.pair = left;
    int sum = 2;
    UNROLL
    for (int y = 0; y < 2; ++y) {
        const int row = at(across, 2 * p.x) * at(src, left, top + y) +
                        at(across, 2 * p.x + 1) * at(src, left + 1, top + y);
        sum += at(down, 2 * p.y + y) * (row >> 4) >> 16;
    }
    return narrow(sum >> 2);
}
