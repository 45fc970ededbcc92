#pragma once

#include <cloom/types.hpp>

#include <string>

namespace cloom {

/// The same but for the channels.
bool same_extent(const Shape& a, const Shape& b);

/// Throws unless every axis has a length that cloom takes.
void check_shape(const Shape& shape);

/// A list with no entries: rows of a known length, but none of them. It has no memory.
bool is_empty_list(const Shape& shape);

/// Such as "640x480, 3 channels".
std::string describe(const Shape& shape);

template <class T>
constexpr T divide_up(T value, T step) {
    return (value + step - 1) / step;
}

template <class T>
constexpr T round_up(T value, T step) {
    return divide_up(value, step) * step;
}

}  // namespace cloom
