/// The second half of resample_bytes.
/// @internal
/// @types T = i16
/// @size size
/// @sampler src radius=2 border=replicate
/// @table rows type=int inside=yes
/// @table weights type=short inside=yes
/// @param size
OP uchar bytes_down(Sampler src, Table rows, Table weights, Size size, Position p) {
    src.inside = ALONG_A_ROW;
    int sum = 2;
    UNROLL
    for (int y = 0; y < 2; ++y)
        sum += at(weights, 2 * p.y + y) * at(src, p.x, border_replicate(at(rows, p.y) + y, src.height)) >> 16;
    return narrow(sum >> 2);
}
