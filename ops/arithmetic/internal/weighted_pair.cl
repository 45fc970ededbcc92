/// The arithmetic of add_weighted.
/// @internal
/// @types T = u8 i8 u16 i16 f16 f32 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param alpha
/// @param beta
/// @param gamma
/// @param type binds=U
OP U weighted_pair(T src, T other, Real alpha, Real beta, Real gamma) {
    return narrow(fma((Real)real_of(src), alpha, fma((Real)real_of(other), beta, gamma)));
}
