#pragma once

#include <cmath>
#include <cstdint>

namespace cloom::detail::io {

struct Ratio {
    int numerator = 0;
    int denominator = 1;
};

/// The simplest fraction that is the number, or else a near one whose terms stay within `limit`.
inline Ratio nearest_ratio(double number, int limit = 1000000) {
    Ratio best{1, 0}, before{0, 1};
    // These are the convergents of its continued fraction.
    for (double rest = number;; rest = 1 / (rest - std::floor(rest))) {
        const double numerator = std::floor(rest) * best.numerator + before.numerator;
        const double denominator = std::floor(rest) * best.denominator + before.denominator;
        if (!(numerator <= limit && denominator <= limit))
            return best.denominator > 0 ? best : Ratio{limit, 1};
        before = best;
        best = {static_cast<int>(numerator), static_cast<int>(denominator)};
        if (std::abs(numerator / denominator - number) <= 1e-12 * number) return best;
    }
}

}  // namespace cloom::detail::io
