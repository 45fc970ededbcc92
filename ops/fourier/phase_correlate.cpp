#include "base/fail.hpp"
#include "base/shape.hpp"
#include "detail/routines.hpp"
#include "fourier/internal/transforms.hpp"

namespace cloom::composite {

/// How far other is shifted from src, as one row of x, y and the response. The response is near 1 for a clear
/// match.
/// @opencv phaseCorrelate
/// @bound always relative=1e-4  The shift is in pixels. OpenCV's is half a pixel too large where its padded size is odd, and this one is not.
/// @types T = f32 f64
/// @channels 1
/// @input other  An image of the same size and type.
/// @input window default=auto  It multiplies both images, so that their edges do not count; see create_hanning_window.
OP Image phase_correlate(const Image& src, const Image& other, const std::optional<Image>& window) {
    const Size given = transform_size("src", src);
    const Size size{get_optimal_dft_size(given.width), get_optimal_dft_size(given.height)};
    const std::int64_t batch = src.shape().batch;
    if (other.shape() != src.shape())
        refuse_argument("other", "other must be {}, as src is, but is {}", describe(src.shape()),
                        describe(other.shape()));
    if (window && window->shape() != Shape{given.width, given.height})
        refuse_argument("window", "window must be {}, but is {}", describe({given.width, given.height}),
                        describe(window->shape()));
    const auto spectrum = [&](const Image& image) {
        return real_spectrum(window ? primitive::apply_window(image, *window) : image, size);
    };
    const Image surface = from_real_spectrum(primitive::cross_power(spectrum(src), spectrum(other)), size,
                                             size, {.is_scaled = true});
    detail::WholeKernel node(surface, {core::kernel_source("centroid.cl")},
                             src.type() == Type::f64 ? "Scalar=double" : "Scalar=float");
    // A batch gives a row for each of its images.
    const detail::Array shift = batch > 1 ? node.statistic(src.type(), 3) : node.blank(src.type(), {3, 1});
    node.launch("find_shift", detail::work_groups(1, 1, 1), surface, size, cloom::min_max_loc(surface)[3],
                shift);
    return node.finish(shift);
}

}  // namespace cloom::composite
