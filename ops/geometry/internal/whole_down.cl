/// The second half of resample_whole, after resample_across. Floats hold the sums of a row exactly.
/// @internal
/// @types T = f32
/// @size size
/// @sampler src radius=5 border=replicate
/// @table rows type=int inside=yes
/// @table weights type=short inside=yes
/// @param taps fixed=yes
/// @param bits fixed=yes
/// @param size
OP uchar whole_down(Sampler src, Table rows, Table weights, int taps, int bits, Size size, Position p) {
    src.inside = ALONG_A_ROW;
    int sum = 1 << (bits - 1);
    UNROLL
    for (int y = 0; y < taps; ++y)
        sum +=
            at(weights, p.y * taps + y) * (int)at(src, p.x, border_replicate(at(rows, p.y) + y, src.height));
    return narrow(sum >> bits);
}
