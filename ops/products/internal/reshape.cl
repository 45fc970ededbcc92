// Copies samples in order from rows of one length into rows of another. `size` is the target's samples and
// rows.
KERNEL void reshape(IN(Bits, src), int row_length, int2 size, OUT(Bits, dst)) {
    PLACE(size.x, size.y);
    const uint index = (uint)y * size.x + x;
    AT(dst, x, y) = AT(src, index % row_length, index / row_length);
}
