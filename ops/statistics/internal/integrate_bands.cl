// The integral of integers on a CPU. Their sums do not depend on their order, so each work-item takes a band
// of rows. A row of `sums` has a sum for each column, with the channels of each CHUNK one after the other.
#define FOR_CHUNKS(left, count) \
    for (int left = 0, count; count = min(CHUNK, size.x - left), count > 0; left += CHUNK)
#define CHUNK_OF(sums, row) SPAN(sums, left* CHANNELS, row, CHUNK* CHANNELS)

INLINE void add_row(FUSED(src), int left, int count, int y, global Scalar* sums) {
    for (int x = 0; x < count; ++x) {
        Sample pixel[CHANNELS];
        LOAD(src, left + x, y, pixel);
        UNROLL
        for (int c = 0; c < CHANNELS; ++c) sums[c * CHUNK + x] += pixel[c];
    }
}

// For each band but the last.
KERNEL void sum_bands(FUSED(src), int2 size, int rows, OUT(Scalar, sums)) {
    const int band = get_global_id(0);
    FOR_CHUNKS(left, count) {
        for (int i = 0; i < CHUNK * CHANNELS; ++i) CHUNK_OF(sums, band)[i] = 0;
    }
    for (int y = band * rows; y < (band + 1) * rows; ++y) {
        FOR_CHUNKS(left, count) add_row(PASS_FUSED(src), left, count, y, CHUNK_OF(sums, band));
    }
}

// The running sum of the lanes. Each round adds the lanes from twice as far. If LLVM knew that `zeros` are
// such, it would shift with an instruction that waits for its last result on an AMD processor.
INLINE Lanes running_sum(Lanes v, Lanes zeros) {
    UNROLL_FULLY
    for (int apart = 1; apart < LANES; apart *= 2) {
        Lanes moved;
        UNROLL_FULLY
        for (int i = 0; i < LANES; ++i) moved[i] = i < apart ? zeros[LANES + i - apart] : v[i - apart];
        v += moved;
    }
    return v;
}

INLINE void store_zeros(FUSED(dst), int count, int y) {
    Sample pixel[CHANNELS] = {0};
    for (int x = 0; x < count; ++x) STORE(dst, x, y, pixel);
}

// `own` has a row for each band.
KERNEL void integrate_bands(FUSED(src), int2 size, int rows, IN(Scalar, sums), OUT(Scalar, own), FUSED(dst)) {
    const int band = get_global_id(0);
    const Lanes zeros = (Scalar)(get_num_groups(1) - 1);
    if (band == 0) store_zeros(PASS_FUSED(dst), size.x + 1, 0);
    FOR_CHUNKS(left, count) {
        for (int i = 0; i < CHUNK * CHANNELS; ++i) CHUNK_OF(own, band)[i] = 0;
        for (int above = 0; above < band; ++above) {
            for (int i = 0; i < CHUNK * CHANNELS; ++i) CHUNK_OF(own, band)[i] += CHUNK_OF(sums, above)[i];
        }
    }
    for (int y = band * rows; y < min((band + 1) * rows, size.y); ++y) {
        store_zeros(PASS_FUSED(dst), 1, y + 1);
        Lanes before[CHANNELS] = {0};
        FOR_CHUNKS(left, count) {
            global Scalar* columns = CHUNK_OF(own, band);
            add_row(PASS_FUSED(src), left, count, y, columns);
            Scalar totals[CHANNELS][CHUNK] __attribute__((aligned(64)));
            for (int x = 0; x < count; x += LANES) {
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) {
                    const Lanes sum = running_sum(VECTOR_OF(vload, LANES)(0, columns + c * CHUNK + x), zeros);
                    *(Lanes*)&totals[c][x] = before[c] + sum;
                    before[c] += sum[LANES - 1];
                }
            }
            for (int x = 0; x < count; ++x) {
                Sample pixel[CHANNELS];
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) pixel[c] = totals[c][x];
                STORE(dst, left + x + 1, y + 1, pixel);
            }
        }
    }
}
