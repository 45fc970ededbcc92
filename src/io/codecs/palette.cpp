#include "io/codecs/palette.hpp"

#include <cmath>
#include <span>

namespace cloom::detail::io {
namespace {

struct CountedColour {
    std::uint32_t key;
    double pixels;

    double channel(unsigned c) const { return key >> 8 * c & 255U; }
};

struct ColourBox {
    explicit ColourBox(std::span<CountedColour> counted) : colours(counted) {
        double pixels = 0;
        for (const CountedColour& colour : colours) pixels += colour.pixels;
        for (unsigned c = 0; c < 3; ++c) {
            double sum = 0, error = 0;
            for (const CountedColour& colour : colours) sum += colour.pixels * colour.channel(c);
            mean.at(c) = sum / pixels;
            for (const CountedColour& colour : colours)
                error += colour.pixels * std::pow(colour.channel(c) - mean.at(c), 2);
            if (error <= largest_error) continue;
            largest_error = error;
            widest_channel = c;
        }
    }

    std::span<CountedColour> colours;
    std::array<double, 3> mean{};
    double largest_error = 0;
    unsigned widest_channel = 0;
};

}  // namespace

std::vector<Colour> Palette::choose(std::size_t room) {
    std::vector<CountedColour> counted;
    for (const auto& [key, pixels] : entries_) counted.push_back({key, static_cast<double>(pixels)});
    if (counted.empty()) return {};
    std::ranges::sort(counted, {}, &CountedColour::key);
    std::vector<ColourBox> boxes{ColourBox(counted)};
    while (boxes.size() < std::min(room, counted.size())) {
        ColourBox& box = *std::ranges::max_element(boxes, {}, &ColourBox::largest_error);
        const unsigned c = box.widest_channel;
        const std::span<CountedColour> upper = std::ranges::partition(
            box.colours, [&](const CountedColour& colour) { return colour.channel(c) <= box.mean.at(c); });
        box = ColourBox(box.colours.first(box.colours.size() - upper.size()));
        boxes.emplace_back(upper);
    }
    std::vector<Colour> chosen;
    for (const ColourBox& box : boxes) {
        for (const CountedColour& colour : box.colours) entries_[colour.key] = chosen.size();
        std::ranges::transform(box.mean, chosen.emplace_back().begin(),
                               [](double mean) { return static_cast<unsigned char>(std::lround(mean)); });
    }
    return chosen;
}

}  // namespace cloom::detail::io
