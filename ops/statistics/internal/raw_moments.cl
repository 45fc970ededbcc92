/// The spatial moments, in OpenCV's order.
/// @internal
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param binary fixed=yes
/// @reduce first by=sum
/// @reduce second by=sum
/// @reduce third by=sum
OP void raw_moments(T src, bool binary, Position p, double3* first, double3* second, double4* third) {
    const double mass = binary ? src != 0 : src, x = p.x, y = p.y;
    *first = mass * (double3)(1, x, y);
    *second = mass * (double3)(x * x, x * y, y * y);
    *third = mass * (double4)(x * x * x, x * x * y, x * y * y, y * y * y);
}
