#include "base/fail.hpp"
#include "filter/internal/linear.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace cloom::composite {
namespace {

constexpr int largest_size = 4095;

int checked_size(int size, double sigma, Type type) {
    if (size == 0 && sigma == 0) refuse_argument("ksize", "ksize can only be 0 if sigma is given");
    if (size != 0 && size % 2 == 0) refuse_argument("ksize", "ksize must be odd, but is {}", size);
    if (size != 0) return size;
    const double needed = std::nearbyint(sigma * (type == Type::u8 ? 6 : 8) + 1);
    if (needed > largest_size)
        refuse_argument("sigma", "a sigma of {} needs a window wider than {}", sigma, largest_size);
    return static_cast<int>(needed) | 1;
}

Weights bell(int size, double sigma) {
    static const std::map<int, Weights> tabulated{{3, {1, 2, 1}},
                                                  {5, {1, 4, 6, 4, 1}},
                                                  {7, {2, 7, 14, 18, 14, 7, 2}},
                                                  {9, {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    Weights weights;
    if (sigma == 0 && tabulated.contains(size)) weights = tabulated.at(size);
    if (sigma == 0) sigma = 0.15 * size + 0.35;
    for (int x = -size / 2; static_cast<int>(weights.size()) < size; ++x)
        weights.push_back(std::exp(-0.5 * (x / sigma) * (x / sigma)));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= total;
    return weights;
}

// Whole weights that add up to 2^bits. Each rounding error is carried inward, and the centre takes the rest.
Weights in_fixed_point(Weights weights, int bits) {
    const double one = std::ldexp(1, bits);
    double carried = 0;
    double rest = one;
    for (std::size_t i = 0; i < weights.size() / 2; ++i) {
        const double exact = weights[i] * one + carried;
        weights[i] = weights[weights.size() - 1 - i] = std::nearbyint(exact);
        carried = exact - weights[i];
        rest -= 2 * weights[i];
    }
    weights[weights.size() / 2] = rest;
    return weights;
}

// Halves the weights while they stay whole, which changes no result and may narrow the sums.
int shed_bits(Weights& weights) {
    int bits = 0;
    for (; std::ranges::all_of(weights, [](double weight) { return std::fmod(weight, 2) == 0; }); ++bits) {
        for (double& weight : weights) weight /= 2;
    }
    return bits;
}

Image blur_in_fixed_point(const Image& src, Size ksize, double sigma, double sigma_y, const Filtering& how) {
    const int bits = 8 * static_cast<int>(size_of(src.type()));
    const Weights across = in_fixed_point(bell(ksize.width, sigma), bits);
    const Weights down = in_fixed_point(bell(ksize.height, sigma_y), bits);
    Weights short_across = across;
    Weights short_down = down;
    const int fraction = 2 * bits - (how.compiled_in ? shed_bits(short_across) + shed_bits(short_down) : 0);
    if (fraction <= 16)
        return primitive::drop_fraction(separable_sum(src, short_across, short_down, how), src.type(),
                                        fraction);
    const Image rows = weighted_sum(src, across, {ksize.width, 1}, how);
    return primitive::weigh_halves(rows, List{down}, ksize.height, how.border,
                                   std::ldexp(narrow_to(src.type(), how.border_value), bits));
}

}  // namespace

/// Blurs with a Gaussian bell.
/// @opencv GaussianBlur
/// @bound src=i8,i16,u32,i32 within=1
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=reflect101
/// @param ksize range=0..4095  The size of the window, odd; 0 takes it from sigma.
/// @param sigma default=0 range=0..  The bell's standard deviation, in pixels; 0 takes it from ksize.
/// @param sigma_y default=0 range=0..  The same down a column; 0 takes sigma.
OP Image gaussian_blur(const Image& src, Size ksize, double sigma, double sigma_y, Border border,
                       double border_value) {
    const Type type = src.type();
    if (sigma_y == 0) sigma_y = sigma;
    ksize = {checked_size(ksize.width, sigma, type), checked_size(ksize.height, sigma_y, type)};
    const Filtering how{border, narrow_to(type, border_value), sigma_y == 0};
    if (type == Type::u8 || type == Type::u16) return blur_in_fixed_point(src, ksize, sigma, sigma_y, how);
    const Image real = in_floats(src);
    return cloom::convert(separable_sum(real, bell(ksize.width, sigma), bell(ksize.height, sigma_y), how),
                          type);
}

}  // namespace cloom::composite
