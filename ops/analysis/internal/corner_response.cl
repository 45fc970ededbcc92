/// Harris's measure, or the lesser eigenvalue, of the matrix [xx xy; xy yy].
/// @internal
/// @param harris fixed=yes
/// @param k
OP float corner_response(float xx, float xy, float yy, bool harris, float k) {
    if (harris) return xx * yy - xy * xy - k * (xx + yy) * (xx + yy);
    return (xx + yy) / 2 - sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
}
