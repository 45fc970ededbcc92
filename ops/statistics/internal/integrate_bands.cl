// The integral of integers on a CPU. Their sums do not depend on their order, so each work-item takes a band
// of rows. A row of `sums` has a sum for each column of samples.
#define FOR_CHUNKS(left, count) \
    for (int left = 0, count; count = min(CHUNK, size.x - left), count > 0; left += CHUNK)
#define CHUNK_OF(sums, row) SPAN(sums, left* CHANNELS, row, CHUNK* CHANNELS)

// Adding pixel by pixel would take the sums' channels apart, and put them together again.
INLINE void add_row(FUSED(src), int left, int count, int y, global Scalar* sums) {
    Sample line[CHUNK * CHANNELS] __attribute__((aligned(64)));
    for (int x = 0; x < count; ++x) LOAD(src, left + x, y, line + x * CHANNELS);
    for (int i = 0; i < count * CHANNELS; ++i) sums[i] += line[i];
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
        Lanes carry = 0;
        FOR_CHUNKS(left, count) {
            global Scalar* columns = CHUNK_OF(own, band);
            add_row(PASS_FUSED(src), left, count, y, columns);
            Scalar totals[CHUNK * CHANNELS] __attribute__((aligned(64)));
            for (int i = 0; i < count * CHANNELS; i += LANES) {
                // The stores come all at once, and would each wait for memory.
                PREFETCH(dst, left + i / CHANNELS, y + 1);
                *(Lanes*)(totals + i) =
                    running_sum(VECTOR_OF(vload, LANES)(0, columns + i), CHANNELS, &carry, zeros);
            }
            for (int x = 0; x < count; ++x) {
                Sample pixel[CHANNELS];
                UNROLL
                for (int c = 0; c < CHANNELS; ++c) pixel[c] = totals[x * CHANNELS + c];
                STORE(dst, left + x + 1, y + 1, pixel);
            }
        }
    }
}
