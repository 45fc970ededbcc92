// The spatial moments, then the central and the normalised ones that follow from them.
KERNEL void all_moments(IN(double, first), IN(double, second), IN(double, third), OUT(double, moments)) {
    global double* const m = SPAN(moments, 0, 0, 24);
    for (int i = 0; i < 10; ++i)
        m[i] = i < 3 ? AT(first, i, 0) : i < 6 ? AT(second, i - 3, 0) : AT(third, i - 6, 0);
    const double share = fabs(m[0]) > 0x1p-52f ? 1 / m[0] : 0, x = m[1] * share, y = m[2] * share;
    const double xx = m[10] = m[3] - m[1] * x, xy = m[11] = m[4] - m[1] * y, yy = m[12] = m[5] - m[2] * y;
    m[13] = m[6] - x * (3 * xx + x * m[1]);
    m[14] = m[7] - x * (2 * xy + x * m[2]) - y * xx;
    m[15] = m[8] - y * (2 * xy + y * m[1]) - x * yy;
    m[16] = m[9] - y * (3 * yy + y * m[2]);
    for (int i = 0; i < 7; ++i) m[17 + i] = m[10 + i] * share * share * (i < 3 ? 1 : sqrt(fabs(share)));
}
