#define TOTAL(v) ((v).x + (v).y + (v).z + (v).w)
#define ENTRY(table, c) (c < table.size ? at(table, c) : 0)
#define PIXEL(table) (T4)(ENTRY(table, 0), ENTRY(table, 1), ENTRY(table, 2), ENTRY(table, 3))

/// How well a template matches, from the sums of the window under it and its own.
/// @internal
/// @types T = f32 f64
/// @input products channels=any
/// @table own_sums type=Fine converts=yes
/// @table own_squares type=Fine converts=yes
/// @param area
/// @param method fixed=yes  As match_template lists them.
OP float match_score(T4 products, T4 sums, T4 squares, Table own_sums, Table own_squares, T area,
                     int method) {
    const bool differs = method < 2, centres = method >= 4;
    const T4 own = PIXEL(own_sums), own_energies = PIXEL(own_squares);
    T score = TOTAL(products), energy = TOTAL(squares), own_energy = TOTAL(own_energies);
    const T least_energy = fmin((T)0.5f, 10 * FLT_EPSILON * energy);
    if (differs) score = fmax(energy - 2 * score + own_energy, (T)0);
    if (centres) {
        score -= TOTAL(sums * own) / area;
        energy -= TOTAL(sums * sums) / area;
        own_energy -= TOTAL(own * own) / area;
    }
    if (method % 2 == 0) return score;
    // OpenCV's answers for a flat template, a flat window, and a score that rounding has taken past 1.
    if (centres && own_energy < 0x1p-52f * area) return 1;
    const T most = energy <= least_energy ? 0 : sqrt(energy * own_energy);
    if (fabs(score) < most) return score / most;
    return fabs(score) < most * 1.125f ? sign(score) : differs;
}
