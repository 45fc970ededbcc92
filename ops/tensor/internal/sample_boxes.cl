// The two taps of a position along one axis, inside the box, and the second's weight.
INLINE float taps_at(Table places, int row, int position, int* first, int* second) {
    const float last = at(places, row + 1) - 1, inside = position - at(places, row + 2);
    const float exact = (inside + 0.5f) * at(places, row + 4) - 0.5f;
    const float place = exact < 0 ? 0 : exact < last ? exact : last;
    // A bar reads the constant outside the image.
    const bool is_bar = inside < 0 | inside >= at(places, row + 3);
    *first = is_bar ? -1 : (int)at(places, row) + (int)place;
    *second = is_bar ? -1 : *first + (place < last);
    return place - (int)place;
}

#define BETWEEN(from, to) (real_of(from) + across * (real_of(to) - real_of(from)))
#define MIXED(c) \
    const float top_##c = BETWEEN(a.c, b.c), mixed_##c = top_##c + down * (BETWEEN(d.c, e.c) - top_##c)

/// Resizes a box for each image of the batch, then scales and shifts each channel.
/// @internal
/// @types T = u8 u16 f16 f32
/// @types U = f32 f16 i8 u8
/// @size size
/// @batch images
/// @gives channels
/// @planar planar
/// @sampler src border=constant channels=any
/// @table places type=float inside=yes  For each image and axis: a box's start and length, the same in the result, and their ratio.
/// @table levels type=float inside=yes  Four gains, then four offsets.
/// @param size
/// @param images
/// @param channels fixed=yes
/// @param planar fixed=yes
/// @param type binds=U
OP U4 sample_boxes(Sampler4 src, Table places, Table levels, Size size, int images, int channels, bool planar,
                   Position p) {
    int left, right, top, bottom;
    const float across = taps_at(places, 10 * p.image, p.x, &left, &right);
    const float down = taps_at(places, 10 * p.image + 5, p.y, &top, &bottom);
    src.in_pairs = 1;
    src.pair = left;
    const T4 a = at(src, left, top), b = at(src, right, top), d = at(src, left, bottom),
             e = at(src, right, bottom);
    MIXED(x);
    MIXED(y);
    MIXED(z);
    MIXED(w);
    return (
        U4)(narrow(mixed_x * at(levels, 0) + at(levels, 4)), narrow(mixed_y * at(levels, 1) + at(levels, 5)),
            narrow(mixed_z * at(levels, 2) + at(levels, 6)), narrow(mixed_w * at(levels, 3) + at(levels, 7)));
}
