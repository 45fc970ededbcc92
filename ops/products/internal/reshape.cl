// Copies samples in order from rows of one length into rows of another. `size` is the target's samples and
// rows. A work-item takes `run` samples of a row.
KERNEL void reshape(IN(Bits, src), int row_length, int2 size, int run, OUT(Bits, dst)) {
    PLACE((size.x - 1) / run + 1, size.y);
    const uint index = (uint)y * size.x + x * run;
    const int end = x * run + min(run, size.x - x * run);
    for (int to = x * run, from = index % row_length, row = index / row_length; to < end; from = 0, ++row) {
        const int count = min(end - to, row_length - from);
        global const Bits* const source = SPAN(src, from, row, count);
        global Bits* const target = SPAN(dst, to, y, count);
        for (int i = 0; i < count; ++i) target[i] = source[i];
        to += count;
    }
}
