#pragma once

#include "io/codecs.hpp"

#include <array>
#include <unordered_map>

namespace cloom::detail::io {

using Colour = std::array<unsigned char, 3>;

/// A few colours that stand for many. They are exact if there is room for all, and otherwise the colours are
/// split again and again at the mean of the box with the largest error.
class Palette {
public:
    void count(const Colour& colour) { ++entries_[key_of(colour)]; }
    /// Chooses up to `room` colours for those counted.
    std::vector<Colour> choose(std::size_t room);
    /// After `choose`, which of them stands for a colour that was counted.
    unsigned char index_of(const Colour& colour) const {
        return static_cast<unsigned char>(entries_.at(key_of(colour)));
    }

private:
    static std::uint32_t key_of(const Colour& colour) {
        return colour[0] | colour[1] << 8U | colour[2] << 16U;
    }

    /// For each colour, first its count and then its index.
    std::unordered_map<std::uint32_t, std::uint64_t> entries_;
};

}  // namespace cloom::detail::io
