#include "fourier/internal/correlation.hpp"

#include "base/shape.hpp"
#include "fourier/internal/passes.hpp"

namespace cloom::composite {
namespace {

/// Strips overlap by the kernel's height, less one. At four times that, a quarter of the work is done twice.
int strip_height(int image_rows, int kernel_rows) {
    constexpr int overlaps_in_a_strip = 4, fewest_rows = 32;
    return static_cast<int>(
        next_smooth_size(std::min(image_rows, std::max(overlaps_in_a_strip * kernel_rows, fewest_rows))));
}

}  // namespace

Image correlate_by_transform(const Image& src, const Image& kernel) {
    const Size size = transform_size("src", src), ksize = transform_size("kernel", kernel);
    const int width = 2 * static_cast<int>(next_smooth_size(divide_up(size.width, 2)));
    const int height = strip_height(size.height, ksize.height);
    const FftPass forward{Along::rows, LineForm::real, LineForm::complex, width, width / 2 + 1};
    const FftPass down{.along = Along::columns,
                       .from = LineForm::complex,
                       .to = LineForm::complex,
                       .length = height,
                       .kept = height,
                       .scale = 1.0 / width / height,
                       .is_scrambled = true};
    const auto response_to = [&](const Image& weights) {
        return transform_lines(transform_lines(weights, forward), down);
    };
    const auto products = [&](const Image& channel, const Image& response) {
        return correlate_columns(transform_lines(channel, forward), response, ksize.height);
    };
    const FftPass back{Along::rows, LineForm::complex, LineForm::real, width, size.width - ksize.width + 1,
                       true};
    const Images channels = channels_to_transform(src), weights = channels_to_transform(kernel);
    const Image response = response_to(weights[0]);
    Image total = products(channels[0], response);
    for (std::size_t c = 1; c < weights.size(); ++c)
        total = cloom::add(total, products(channels[c], response_to(weights[c])));
    Image result = transform_lines(total, back);
    for (std::size_t c = weights.size(); c < channels.size(); ++c)
        result = cloom::merge(result, transform_lines(products(channels[c], response), back));
    return result;
}

}  // namespace cloom::composite
