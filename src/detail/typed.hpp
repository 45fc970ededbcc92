#pragma once

#include "detail/calls.hpp"
#include "graph/call.hpp"

#include <cloom/operator.hpp>

#include <concepts>
#include <initializer_list>

// Conversions for the generated code: from a typed function's arguments, and to a composite's.
namespace cloom::detail {

inline Value to_value(Value value) {
    return value;
}

inline Value to_value(int number) {
    return static_cast<double>(number);
}

inline Value to_value(double number) {
    return number;
}

inline Value to_value(std::string_view text) {
    return std::string(text);
}

inline Value to_value(Size size) {
    return List{{static_cast<double>(size.width), static_cast<double>(size.height)}};
}

inline Value to_value(Type type) {
    return std::string(name_of(type));
}

/// A value outside the enum stays a number, which the operator refuses by name.
template <class Enum>
    requires std::is_enum_v<Enum>
Value to_value(Enum choice, std::initializer_list<const char*> words) {
    const auto index = static_cast<std::size_t>(choice);
    return index < words.size() ? Value(words.begin()[index])
                                : Value(static_cast<double>(static_cast<int>(choice)));
}

template <std::same_as<ImageOrNumbers> T>
Value to_value(const T& either) {
    return either.value;
}

template <class T>
Value to_value(const std::optional<T>& value) {
    return value ? to_value(*value) : Value();
}

template <class Enum>
Value to_value(const std::optional<Enum>& choice, std::initializer_list<const char*> words) {
    return choice ? to_value(*choice, words) : Value();
}

inline std::vector<Argument> after_images(const std::vector<Image>& images, std::vector<Argument> arguments) {
    for (auto image = images.rbegin(); image != images.rend(); ++image)
        arguments.insert(arguments.begin(), {"", *image});
    return arguments;
}

template <class T>
T from_argument(const graph::Operand& operand, const Value* given) {
    if constexpr (std::is_same_v<T, std::string_view>) {
        return std::get<std::string>(*given);
    } else if constexpr (std::is_same_v<T, Image> || std::is_same_v<T, List>) {
        return std::get<T>(*given);
    } else if constexpr (std::is_same_v<T, std::vector<Image>>) {
        return several_images();
    } else if constexpr (std::is_same_v<T, ImageOrNumbers>) {
        ImageOrNumbers either = operand.value.x;
        if (given != nullptr && given->index() != 0) either.value = *given;
        return either;
    } else if constexpr (requires { typename T::value_type; }) {
        return operand.automatic ? T() : T(from_argument<typename T::value_type>(operand, given));
    } else if constexpr (std::is_same_v<T, Size>) {
        return {static_cast<int>(operand.value.x), static_cast<int>(operand.value.y)};
    } else if constexpr (std::is_same_v<T, Type>) {
        return operand.type;
    } else {
        return static_cast<T>(operand.value.x);
    }
}

}  // namespace cloom::detail
