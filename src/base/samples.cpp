#include "base/samples.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace cloom {
namespace {

struct Traits {
    std::string_view name;
    std::size_t bytes;
    double lowest;
    double highest;
};

const Traits& traits(Type type) {
    // The greatest i64 is given as the nearest double below it.
    static constexpr std::array<Traits, all_types.size()> table{{
        {"u8", 1, 0, UINT8_MAX},
        {"i8", 1, INT8_MIN, INT8_MAX},
        {"u16", 2, 0, UINT16_MAX},
        {"i16", 2, INT16_MIN, INT16_MAX},
        {"u32", 4, 0, UINT32_MAX},
        {"i32", 4, INT32_MIN, INT32_MAX},
        {"f16", 2, -65504, 65504},
        {"f32", 4, -FLT_MAX, FLT_MAX},
        {"i64", 8, -0x1p63, 0x1p63 - 1024},
        {"f64", 8, -DBL_MAX, DBL_MAX},
        {"bool", 1, 0, 1},
    }};
    return table.at(static_cast<std::size_t>(type));
}

/// The power of two of the last bit of an f16 near `value`.
int half_unit(double value) {
    return std::clamp(std::ilogb(value), -14, 16) - 10;
}

std::uint16_t half_bits(double rounded) {
    const int sign = std::signbit(rounded) ? 0x8000 : 0;
    if (!std::isfinite(rounded))
        return static_cast<std::uint16_t>(std::isnan(rounded) ? 0x7e00 : sign | 0x7c00);
    const int unit = half_unit(rounded);
    const int mantissa = static_cast<int>(std::ldexp(std::abs(rounded), -unit));
    return static_cast<std::uint16_t>(sign | (((unit + 24) << 10) + mantissa));
}

template <class T>
void put(T value, void* target) {
    std::memcpy(target, &value, sizeof value);
}

}  // namespace

std::size_t size_of(Type type) {
    return traits(type).bytes;
}

std::string_view name_of(Type type) {
    return traits(type).name;
}

std::optional<Type> type_named(std::string_view name) {
    for (const Type type : all_types) {
        if (name_of(type) == name) return type;
    }
    return std::nullopt;
}

bool is_float(Type type) {
    return type == Type::f16 || type == Type::f32 || type == Type::f64;
}

double lowest_of(Type type) {
    return traits(type).lowest;
}

double highest_of(Type type) {
    return traits(type).highest;
}

double white_of(Type type) {
    return is_float(type) ? 1 : highest_of(type);
}

Type wide_of(Type type) {
    if (is_float(type)) return register_of(type);
    return size_of(type) <= 2 ? Type::i32 : Type::i64;
}

Type register_of(Type type) {
    return type == Type::f16 ? Type::f32 : type == Type::boolean ? Type::u8 : type;
}

double narrow_to(Type type, double value) {
    if (type == Type::boolean) return value != 0 ? 1 : 0;
    if (!is_float(type)) {
        return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), lowest_of(type), highest_of(type));
    }
    if (type == Type::f64 || !std::isfinite(value)) return value;
    if (type == Type::f32) return static_cast<float>(value);
    const int unit = half_unit(value);
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
    return std::abs(rounded) > highest_of(type) ? std::copysign(HUGE_VAL, value) : rounded;
}

double load_sample(Type type, const void* source) {
    const auto as = [source]<class T>(T sample) {
        std::memcpy(&sample, source, sizeof sample);
        return static_cast<double>(sample);
    };
    switch (type) {
        case Type::boolean:
        case Type::u8: return as(std::uint8_t{});
        case Type::i8: return as(std::int8_t{});
        case Type::u16: return as(std::uint16_t{});
        case Type::i16: return as(std::int16_t{});
        case Type::u32: return as(std::uint32_t{});
        case Type::i32: return as(std::int32_t{});
        case Type::f32: return as(float{});
        case Type::i64: return as(std::int64_t{});
        case Type::f64: return as(double{});
        case Type::f16: break;
    }
    const auto bits = static_cast<int>(as(std::uint16_t{}));
    const int exponent = bits / 1024 % 32, fraction = bits % 1024;
    const double size = exponent == 31
                            ? (fraction == 0 ? HUGE_VAL : NAN)
                            : std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return bits >= 0x8000 ? -size : size;
}

void store_sample(Type type, double value, void* target) {
    value = narrow_to(type, value);
    switch (type) {
        case Type::boolean:
        case Type::u8: return put(static_cast<std::uint8_t>(value), target);
        case Type::i8: return put(static_cast<std::int8_t>(value), target);
        case Type::u16: return put(static_cast<std::uint16_t>(value), target);
        case Type::i16: return put(static_cast<std::int16_t>(value), target);
        case Type::u32: return put(static_cast<std::uint32_t>(value), target);
        case Type::i32: return put(static_cast<std::int32_t>(value), target);
        case Type::f16: return put(half_bits(value), target);
        case Type::f32: return put(static_cast<float>(value), target);
        case Type::i64: return put(static_cast<std::int64_t>(value), target);
        case Type::f64: return put(value, target);
    }
}

}  // namespace cloom
