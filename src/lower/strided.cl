// Packs a tensor whose samples lie in one row with any strides. `axes` has the length and the stride of each.
KERNEL void gather_strided(IN(Word, span), int first, IN(int2, axes), int rank, int2 size,
                           OUT(Word, packed)) {
    PLACE(size.x, size.y);
    uint rest = y * size.x + x;
    for (int axis = rank - 1; axis >= 0; --axis) {
        first += (int)(rest % AT(axes, axis, 0).x) * AT(axes, axis, 0).y;
        rest /= AT(axes, axis, 0).x;
    }
    AT(packed, x, y) = AT(span, first, 0);
}
