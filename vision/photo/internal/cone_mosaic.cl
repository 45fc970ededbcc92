/// The one channel that each pixel's cone sees: a Bayer pattern that starts with red.
/// @internal
OP float cone_mosaic(uchar3 src, Position p) {
    const int kind = (p.x & 1) + (p.y & 1);
    return kind == 0 ? src.x : kind == 1 ? src.y : src.z;
}
