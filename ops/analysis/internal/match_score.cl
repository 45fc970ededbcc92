#define TOTAL(v) ((v).x + (v).y + (v).z + (v).w)
#define ENTRY(table, c) (c < channels ? at(table, c) : 0)
#define PIXEL(table) (T4)(ENTRY(table, 0), ENTRY(table, 1), ENTRY(table, 2), ENTRY(table, 3))
#define DOT(a, b) (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w)

/// How well a template matches, from the sums of the window under it and its own.
/// @internal
/// @types T = f32 f64
/// @input products channels=any
/// @table own_sums type=Fine converts=yes inside=yes
/// @table own_squares type=Fine converts=yes inside=yes
/// @param area
/// @param method fixed=yes  As match_template lists them.
/// @param channels fixed=yes
OP float match_score(T4 products, T4 sums, T4 squares, Table own_sums, Table own_squares, T area, int method,
                     int channels) {
    const bool differs = method < 2, centres = method >= 4;
    const T4 own = PIXEL(own_sums), own_energies = PIXEL(own_squares);
    T score = TOTAL(products), energy = TOTAL(squares), own_energy = TOTAL(own_energies);
    const T rounding = 10 * FLT_EPSILON * energy, least_energy = rounding < 0.5f ? rounding : 0.5f;
    if (differs) score = energy - 2 * score + own_energy;
    if (differs && score < 0) score = 0;
    if (centres) {
        score -= DOT(sums, own) / area;
        energy -= DOT(sums, sums) / area;
        own_energy -= DOT(own, own) / area;
    }
    if (method % 2 == 0) return score;
    // OpenCV's answers for a flat template, a flat window, and a score that rounding has taken past 1.
    const T most = energy <= least_energy ? 0 : sqrt(energy * own_energy), size = score < 0 ? -score : score;
    const T normed = size < most ? score / most : size < most * 1.125f ? (score < 0 ? -1 : 1) : differs;
    return !(size < INFINITY) ? NAN : centres && own_energy < 0x1p-52f * area ? 1 : normed;
}
