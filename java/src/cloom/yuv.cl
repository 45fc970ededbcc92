/// Unlike OpenCV's, this formula lets luma under 16 darken the colours.
/// @table frame type=uchar
/// @size size
/// @param size
/// @param stride
/// @param chroma_stride
/// @param chroma_step
/// @param u_start
/// @param v_start
OP uchar4 yuv_to_rgba(Table frame, Size size, int stride, int chroma_stride, int chroma_step, int u_start,
                      int v_start, Position p) {
    const int chroma = p.y / 2 * chroma_stride + p.x / 2 * chroma_step;
    const int u = at(frame, u_start + chroma) - 128, v = at(frame, v_start + chroma) - 128;
    const int luma = 298 * (at(frame, p.y * stride + p.x) - 16) + 128;
    return narrow((int4)(luma + 409 * v, luma - 100 * u - 208 * v, luma + 516 * u, 255 << 8) >> 8);
}
