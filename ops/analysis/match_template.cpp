#include "arithmetic/internal/precision.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"

namespace cloom::composite {

/// How well a template matches at each place where it fits, as f32. The time grows with the template's area.
/// @opencv matchTemplate
/// @bound always relative=1e-3  OpenCV correlates through a Fourier transform in f32.
/// @types T = u8 f16 f32
/// @input templ  The template, with the image's type and channels.
/// @param method values=sqdiff,sqdiff_normed,ccorr,ccorr_normed,ccoeff,ccoeff_normed  The measure. The best match has the least sqdiff, or the greatest of the others.
OP Image match_template(const Image& src, const Image& templ, MatchMethod method) {
    const Shape& shape = templ.shape();
    if (shape.channels != src.shape().channels || shape.width > src.shape().width ||
        shape.height > src.shape().height)
        refuse_argument("templ", "templ must fit an image of {}, but is {}", describe(src.shape()),
                        describe(shape));
    const auto [products, sums, squares] = primitive::window_sums(src, templ, shape.channels);
    const Image real = cloom::convert(templ, fine_type(src));
    return primitive::match_score(products, sums, squares, cloom::sum(templ),
                                  cloom::sum(cloom::multiply(real, real)),
                                  static_cast<double>(shape.width * shape.height), static_cast<int>(method));
}

}  // namespace cloom::composite
