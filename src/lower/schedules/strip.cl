// Replaces each byte of a line by its entry in a table of 256. With AVX-512, 32 lanes at once pick the pair
// of entries that holds theirs. With AVX2, a lane picks from each 16 entries up to its own, which are kept as
// differences from the 16 before.
INLINE void look_up_line(const uchar* line, int count, const uchar* table, uchar* entries) {
    int i = 0;
#ifdef __AVX512BW__
    typedef uchar Levels __attribute__((vector_size(32), aligned(1)));
    typedef short Pairs __attribute__((vector_size(64), aligned(1)));
    const Pairs* quarters = (const Pairs*)table;
    const Pairs first = quarters[0], second = quarters[1], third = quarters[2], fourth = quarters[3];
    for (; i + 32 <= count; i += 32) {
        const Pairs levels = __builtin_convertvector(*(const Levels*)(line + i), Pairs),
                    is_high = levels > 127;
        const Pairs pairs = __builtin_ia32_vpermi2varhi512(first, levels >> 1, second) & ~is_high |
                            __builtin_ia32_vpermi2varhi512(third, levels >> 1, fourth) & is_high;
        *(Levels*)(entries + i) = __builtin_convertvector(pairs >> (levels & 1) * 8, Levels);
    }
#elif defined(__AVX2__)
    typedef char Levels __attribute__((vector_size(32), aligned(1)));
    typedef ulong2 __attribute__((aligned(1))) Sixteen;
    const Sixteen* parts = (const Sixteen*)table;
    Levels changes[16];
    UNROLL
    for (int k = 0; k < 16; ++k) {
        const ulong2 change = k % 8 == 0 ? parts[k] : parts[k] ^ parts[k - 1];
        changes[k] = __builtin_astype((ulong4)(change, change), Levels);
    }
    for (; i + 32 <= count; i += 32) {
        const Levels levels = *(const Levels*)(line + i);
        Levels place = levels & 127, low = levels & 0, high = low;
        UNROLL
        for (int k = 0; k < 8; ++k, place -= 16) {
            low ^= __builtin_ia32_pshufb256(changes[k], place);
            high ^= __builtin_ia32_pshufb256(changes[k + 8], place);
        }
        *(Levels*)(entries + i) = __builtin_ia32_pblendvb256(low, high, levels);
    }
#endif
    for (; i < count; ++i) entries[i] = table[line[i]];
}
