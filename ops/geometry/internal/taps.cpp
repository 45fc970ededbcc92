#include "geometry/internal/taps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace cloom::composite {
namespace {

/// A pixel, and how far past it a position lies.
struct Between {
    double pixel;
    float fraction;
};

Between by_centres(const Axis& axis, double position) {
    const auto coordinate = static_cast<float>((position + 0.5) * axis.step() - 0.5);
    return {std::floor(coordinate), coordinate - std::floor(coordinate)};
}

Between by_coverage(const Axis& axis, double position) {
    const double pixel = std::floor(position * axis.step());
    const auto beyond = static_cast<float>(position + 1 - (pixel + 1) * axis.zoom());
    return {pixel, beyond <= 0 ? 0 : beyond - std::floor(beyond)};
}

/// Keys' cubic with a = -0.75.
float cubic(float distance) {
    constexpr float a = -0.75F;
    if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
    return ((a * distance - 5 * a) * distance + 8 * a) * distance - 4 * a;
}

template <class Visit>
void for_positions(const Axis& axis, const Visit& visit) {
    for (std::int64_t i = 0; i < axis.to; ++i) visit(static_cast<double>(i));
}

}  // namespace

List nearest_taps(const Axis& axis, bool from_centres) {
    List pixels;
    const double step = static_cast<double>(axis.from) / static_cast<double>(axis.to);
    double centre = step / 2;
    for_positions(axis, [&](double position) {
        pixels.numbers.push_back(std::floor(from_centres ? centre : position * axis.step()));
        centre += step;
    });
    return pixels;
}

Taps exact_linear_taps(const Axis& axis) {
    Taps taps{{}, {}, 2};
    for_positions(axis, [&](double position) {
        const double place =
            std::clamp((position + 0.5) * axis.step() - 0.5, 0.0, static_cast<double>(axis.from - 1));
        const double fraction = place - std::floor(place);
        taps.first.numbers.push_back(std::floor(place));
        taps.weights.numbers.insert(taps.weights.numbers.end(), {1 - fraction, fraction});
    });
    return taps;
}

Taps lanczos_taps(const Axis& axis) {
    Taps taps{{}, {}, 8};
    for_positions(axis, [&](double position) {
        const Between place = by_centres(axis, position);
        std::array<float, 8> weights{};
        for (int k = 0; k < taps.count; ++k) {
            // Of sin(4a) * sin(a) / a^2, the first factor is the same for all taps but for its sign.
            const double angle = (place.fraction + 3 - static_cast<float>(k)) * std::numbers::pi / 4;
            weights.at(k) =
                angle == 0 ? 1e30F
                           : static_cast<float>((k % 2 == 0 ? 1 : -1) * std::sin(angle) / (angle * angle));
        }
        const float share = 1 / std::accumulate(weights.begin(), weights.end(), 0.0F);
        taps.first.numbers.push_back(place.pixel - 3);
        for (const float weight : weights) taps.weights.numbers.push_back(weight * share);
    });
    return taps;
}

Taps linear_taps(const Axis& axis, bool by_area, bool snaps) {
    Taps taps{{}, {}, 2};
    const auto last = static_cast<double>(axis.from - 1);
    for_positions(axis, [&](double position) {
        Between place = by_area ? by_coverage(axis, position) : by_centres(axis, position);
        if (snaps && (place.pixel < 0 || place.pixel >= last))
            place = {std::clamp(place.pixel, 0.0, last), 0};
        taps.first.numbers.push_back(place.pixel);
        taps.weights.numbers.insert(taps.weights.numbers.end(), {1 - place.fraction, place.fraction});
    });
    return taps;
}

Taps cubic_taps(const Axis& axis) {
    Taps taps{{}, {}, 4};
    for_positions(axis, [&](double position) {
        const auto [pixel, fraction] = by_centres(axis, position);
        const float before = cubic(1 + fraction);
        const float here = cubic(fraction);
        const float next = cubic(1 - fraction);
        taps.first.numbers.push_back(pixel - 1);
        taps.weights.numbers.insert(taps.weights.numbers.end(),
                                    {before, here, next, 1 - before - here - next});
    });
    return taps;
}

Taps area_taps(const Axis& axis) {
    constexpr double least_overlap = 1e-3;  // OpenCV drops a thinner sliver
    const double step = axis.step();
    Taps taps{{}, {}, static_cast<int>(std::ceil(step)) + 1};
    for_positions(axis, [&](double position) {
        const double start = position * step;
        const double end = std::min(start + step, static_cast<double>(axis.from));
        taps.first.numbers.push_back(std::floor(start));
        for (int k = 0; k < taps.count; ++k) {
            const double pixel = std::floor(start) + k;
            const double overlap = std::min(end, pixel + 1) - std::max(start, pixel);
            taps.weights.numbers.push_back(overlap > least_overlap ? overlap / (end - start) : 0);
        }
    });
    return taps;
}

}  // namespace cloom::composite
