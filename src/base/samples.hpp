#pragma once

#include <cloom/types.hpp>

#include <array>
#include <optional>

namespace cloom {

inline constexpr std::array all_types{Type::u8,  Type::i8,  Type::u16, Type::i16, Type::u32,    Type::i32,
                                      Type::f16, Type::f32, Type::i64, Type::f64, Type::boolean};

std::optional<Type> type_named(std::string_view name);
bool is_float(Type type);

/// The least and the greatest finite value.
double lowest_of(Type type);
double highest_of(Type type);

/// The type's maximum, or 1 for floats.
double white_of(Type type);

/// The type that `widen` gives: it holds sums and differences of a few samples.
Type wide_of(Type type);

/// The type in which kernels compute on a sample: f16 is only a way to store floats, and a bool is a byte.
Type register_of(Type type);

/// Whether an f32 cannot hold every sample.
inline bool outgrows_f32(Type type) {
    return size_of(type) >= 4 && type != Type::f32;
}

/// Rounds to even and saturates, as `narrow` does on the device.
double narrow_to(Type type, double value);

/// Reads one sample.
double load_sample(Type type, const void* source);

/// Writes `narrow_to(type, value)` as one sample.
void store_sample(Type type, double value, void* target);

}  // namespace cloom
