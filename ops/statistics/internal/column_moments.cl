/// For each run of rows in each column, the sums of the samples times the first four powers of their row in
/// it.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @size ceil(src/[1, rows])
/// @sampler src radius=[0, rows] border=constant
/// @param rows fixed=yes
/// @param binary fixed=yes
OP double4 column_moments(Sampler src, int rows, bool binary, Position p) {
    double sums[4] = {0};
    UNROLL
    for (int y = 0; y < rows; ++y) {
        const T sample = at(src, p.x, p.y * rows + y);
        const double mass = binary ? sample != 0 : sample;
        sums[0] += mass, sums[1] += mass * y, sums[2] += mass * (y * y), sums[3] += mass * (y * y * y);
    }
    return (double4)(sums[0], sums[1], sums[2], sums[3]);
}
