#define HALVED(v) ((v) * 0.5)
typedef int Level;
enum { BIAS = 3 };
constant int squares[] = {0, 1, 4, 9};

INLINE Level bumped(Level v) {
    return v + squares[v & 3] + BIAS;
}

/// Private names, and the words for numbers. Each value is exact in a float.
/// @types T = u8 f32
/// @types U = i16 f32
/// @param type default=auto binds=U
OP U words(T v) {
    const Real real = HALVED(real_of(v));
    const Fine fine = (Fine)float_of(bumped((i32)v)) * 4;
    const f32 sizes = sizeof(0.5) + sizeof(Real) + sizeof(Wide) + sizeof(u8) + sizeof(i16) + U_BITS;
    return narrow(real + fine + sizes + U_IS_FLOAT + (WHITE == 1));
}
