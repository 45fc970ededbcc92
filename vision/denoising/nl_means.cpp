#include "internal/pictures.hpp"

#include <bit>
#include <cmath>

namespace cloom::composite {
namespace {

/// Whole numbers, as large as the sums allow. Those under a thousandth are dropped.
std::vector<int> weights_by_distance(double h, int planes, int patch, int search, int shift) {
    const int one = INT32_MAX / (search * search * 255);
    const float spread = static_cast<float>(h) * static_cast<float>(h) * static_cast<float>(planes);
    const double step = std::ldexp(1, shift) / (patch * patch);
    std::vector weights{one};
    for (int i = 1; weights.back() != 0 && i * step <= 255 * 255 * planes; ++i) {
        const double weight = spread > 0 ? std::nearbyint(one * std::exp(-i * step / spread)) : 0;
        weights.push_back(weight < 0.001 * one ? 0 : static_cast<int>(weight));
    }
    weights.push_back(0);
    return weights;
}

Image average_patches(const Images& planes, double h, int patch, int search) {
    const Size size = size_of_picture("src", planes.front());
    const Device device = planes.front().device();
    const int count = static_cast<int>(planes.size()), lanes = is_on_a_cpu(planes.front()) ? 8 : 1;
    WholeKernel node(planes.front(), {kernel_source("nl_means.cl")},
                     fmt::format("PATCH={} PLANES={} LANES={}", patch, count, lanes));
    const auto shift = static_cast<int>(std::bit_width(static_cast<unsigned>(patch * patch - 1)));
    const std::vector<int> weights = weights_by_distance(h, count, patch, search, shift);
    const int border = search / 2 + patch / 2;
    Images padded;
    for (const Image& plane : planes)
        padded.push_back(
            cloom::copy_make_border(plane, border, border + 7, border, border + 7, Border::reflect101));
    const Array result = node.blank(Type::u8, size, count);
    node.launch("average",
                {divide_up(size.width, lanes), divide_up(size.height, 8),
                 1.0 * search * search * patch * (patch + 7) * count},
                padded.front(), padded.back(), size, search / 2, Image(weights, device),
                static_cast<int>(weights.size()) - 1, shift, result);
    return node.finish(result);
}

List lab_roots() {
    List roots;
    for (int i = 0; i <= 2040; ++i) {
        const double level = i / 2040.0;
        roots.numbers.push_back(std::nearbyint(
            32768 * (level < 216.0 / 24389 ? 841.0 / 108 * level + 16.0 / 116 : std::cbrt(level))));
    }
    return roots;
}

}  // namespace

/// Removes noise by averaging pixels whose surroundings are alike. Of a colour picture, lightness and colour
/// are treated apart, and alpha is kept.
/// @opencv fastNlMeansDenoising
/// @bound channels=3,4 within=2 share=0.001 farthest=5  That is against fastNlMeansDenoisingColored, which returns from Lab by tables.
/// @types T = u8
/// @channels 1 3 4
/// @param h default=3 range=0..1000  The strength; more removes more noise, and more detail.
/// @param template_window_size default=7 range=1..35 parity=odd  The side of the patches that are compared.
/// @param search_window_size default=21 range=1..101 parity=odd  The side of the square in which they are sought.
/// @param h_color default=3 range=0..1000  The strength for colour.
OP Image nl_means(const Image& src, double h, int template_window_size, int search_window_size,
                  double h_color) {
    size_of_picture("src", src);
    if (src.shape().channels == 1) return average_patches({src}, h, template_window_size, search_window_size);
    static const List roots = lab_roots();
    const Images lab = cloom::split(primitive::to_linear_lab(src, roots));
    return primitive::from_linear_lab(
        src, average_patches({lab[0]}, h, template_window_size, search_window_size),
        average_patches({lab[1], lab[2]}, h_color, template_window_size, search_window_size),
        src.shape().channels);
}

}  // namespace cloom::composite
