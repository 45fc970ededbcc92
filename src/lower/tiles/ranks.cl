// The median of a large window of integers, found bit by bit. A word holds one bit of 32 rows of a column,
// so counting the samples that may still be the median takes a few instructions for each column. Each block
// is RANKED_ROWS rows of one column, whose windows lie in the same words.
#define RANKED_ROWS 4

// Splits `rows` samples, `pitch` bytes apart, into a word for each bit. `flip` makes signed ones sort as
// unsigned ones do.
INLINE void split_bits(local const uchar* first, int pitch, int rows, const int bits, uint flip,
                       local uint* words, int apart) {
    uint split[16] = {0};
    UNROLL
    for (int row = 0; row < 32; ++row) {
        local const uchar* const place = first + min(row, rows - 1) * pitch;
        const uint sample = (bits == 8 ? *place : *(local const ushort*)place) ^ flip;
        UNROLL
        for (int bit = 0; bit < bits; ++bit) split[bit] |= (sample >> bit & 1) << row;
    }
    UNROLL
    for (int bit = 0; bit < bits; ++bit) words[bit * apart] = split[bit];
}

// The windows start at the bit `top` of the words, and their columns are `step` words apart.
INLINE void ranked_medians(local const uint* words, int apart, int step, const int bits, int top,
                           const int columns, int rows, uint* medians) {
    uint candidates[RANKED_ROWS][32];
    int ranks[RANKED_ROWS];
    UNROLL
    for (int r = 0; r < RANKED_ROWS; ++r) {
        ranks[r] = columns * rows / 2;
        medians[r] = 0;
        UNROLL
        for (int x = 0; x < columns; ++x) candidates[r][x] = ((1u << rows) - 1) << (top + r);
    }
    _Pragma("unroll 1") for (int bit = bits - 1; bit >= 0; --bit) {
        uint ones[32];
        UNROLL
        for (int x = 0; x < columns; ++x) ones[x] = words[bit * apart + x * step];
        UNROLL
        for (int r = 0; r < RANKED_ROWS; ++r) {
            int zeros = 0;
            UNROLL
            for (int x = 0; x < columns; ++x) zeros += popcount(candidates[r][x] & ~ones[x]);
            const uint is_zero = ranks[r] < zeros ? ~0u : 0;
            ranks[r] -= is_zero ? 0 : zeros;
            medians[r] = 2 * medians[r] + 1 + is_zero;
            UNROLL
            for (int x = 0; x < columns; ++x) candidates[r][x] &= ones[x] ^ is_zero;
        }
    }
}
