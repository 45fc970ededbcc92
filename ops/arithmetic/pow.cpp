#include "arithmetic/internal/precision.hpp"
#include "base/fail.hpp"

#include <cmath>

namespace cloom::composite {

/// Raises each sample to a power, and saturates the result to the type.
/// @opencv pow
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @param power  For an integer type it must be whole and not negative.
OP Image pow(const Image& src, double power) {
    constexpr double largest_by_squaring = 1 << 30;
    const bool is_whole = power >= 0 && power <= largest_by_squaring && power == std::floor(power);
    if (is_whole) {
        // Powers up to 15 share a kernel, and so do all others.
        const int bits = power < 16 ? 4 : 31;
        return cloom::convert(primitive::whole_power(for_real_arithmetic(src), static_cast<int>(power), bits),
                              src.type());
    }
    if (!is_float(src.type()))
        refuse_argument("power", "a power of {} needs floats; use convert(f32) first", power);
    return primitive::real_power(src, power);
}

}  // namespace cloom::composite
