// What the record of the C++ interface is written with.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace released {

/// Whether the words of an enum have the values 0, 1, 2 and so on, and the size of an int.
template <class... Words>
constexpr bool count_from_zero(Words... words) {
    int next = 0;
    return ((static_cast<int>(words) == next++ && sizeof(words) == sizeof(int)) && ...);
}

/// Compiles only for an expression of this type.
template <class Expected, class Actual>
    requires std::same_as<Expected, Actual>
void is(const Actual&) {}

/// Whether the aggregate starts with these fields, of these types, and with none between them.
template <class... Fields, class Struct>
bool starts_with(Fields Struct::*... fields) {
    static_assert(std::is_aggregate_v<Struct>);
    alignas(Struct) static std::byte room[sizeof(Struct)];
    const auto* object = reinterpret_cast<const Struct*>(room);
    std::size_t end = 0;
    const auto comes_next = [&]<class Field>(const Field* field) {
        const std::size_t start = (end + alignof(Field) - 1) / alignof(Field) * alignof(Field);
        end = start + sizeof(Field);
        return reinterpret_cast<const std::byte*>(field) == room + start;
    };
    return (comes_next(&(object->*fields)) && ...);
}

}  // namespace released
