#pragma once

#include <cloom/cloom.hpp>

#include <cstdint>
#include <random>
#include <vector>

namespace cloom::test {

using Bytes = std::vector<std::uint8_t>;

inline Bytes noise(std::size_t count, unsigned seed = 0) {
    std::mt19937 random(seed);
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    return bytes;
}

inline Image noise_image(const Shape& shape, unsigned seed = 0) {
    return Image(ConstView{noise(static_cast<std::size_t>(shape.samples()), seed).data(), Type::u8, shape});
}

inline Bytes bytes_of(const Image& image) {
    Bytes bytes(static_cast<std::size_t>(image.shape().samples()) * size_of(image.type()));
    image.read({bytes.data(), image.type(), image.shape()});
    return bytes;
}

/// The message of the `UsageError` that the action throws.
template <class Action>
std::string refusal(const Action& action) {
    try {
        action();
    } catch (const UsageError& error) {
        return error.what();
    }
    return "nothing was refused";
}

}  // namespace cloom::test
