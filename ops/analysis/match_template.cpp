#include "api/operators/tables.hpp"
#include "arithmetic/internal/precision.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "filter/internal/linear.hpp"
#include "fourier/internal/correlation.hpp"
#include "fourier/internal/passes.hpp"

namespace cloom::composite {

namespace {

/// A template up to this area is summed directly, which takes one kernel in place of a dozen.
constexpr std::int64_t largest_direct_area = 16;

/// What `window_sums` gives, in a time that hardly depends on the template's size.
std::array<Image, 3> sums_by_transform(const Image& src, const Image& templ, const Image& own_sums) {
    const Size ksize = transform_size("templ", templ);
    // The transform's rounding errors grow with the template's length, which is far less around its mean.
    const Image centre = primitive::mean_level(own_sums, templ.shape().channels, ksize.width * ksize.height,
                                               templ.type() == Type::u8);
    // A NaN would spread along a whole strip. It reaches just its own windows through their sums.
    // The image takes the template's step too, with zeros, so that one program transforms both.
    const Image zeros =
        exec::table_on(src.device(), List{std::vector<double>(src.shape().channels)}, Type::f32);
    const Image centred =
        correlate_by_transform(primitive::less_level(src, zeros), primitive::less_level(templ, centre));
    const bool is_whole = src.type() == Type::u8 && ksize.width * ksize.height <= 1 << 16;
    const Image wide = cloom::convert(src, is_whole ? Type::u16 : fine_type(src));
    const Filtering from_corner{.border = Border::replicate, .border_value = 0, .anchor = 0};
    return primitive::fitting_sums(centred, box_sum(wide, ksize, from_corner),
                                   box_sum(primitive::square(wide), ksize, from_corner), centre, ksize);
}

}  // namespace

/// Measures how well a template matches at each place where it fits, as f32. A template of over 16 pixels is
/// matched through a Fourier transform. A NaN in the image makes the places that cover it NaN, and no others.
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
    if (shape.batch != 1 && shape.batch != src.shape().batch)
        refuse_argument("templ", "templ must be a batch of {}, but is a batch of {}", src.shape().batch,
                        shape.batch);
    const auto total = [&](bool squares) {
        return cloom::sum(primitive::self_or_square(cloom::convert(templ, fine_type(src)), squares));
    };
    const Image own_sums = total(false);
    const auto [products, sums, squares] = shape.width * shape.height > largest_direct_area
                                               ? sums_by_transform(src, templ, own_sums)
                                               : primitive::window_sums(src, templ, shape.channels);
    return primitive::match_score(products, sums, squares, own_sums, total(true),
                                  static_cast<double>(shape.width * shape.height), static_cast<int>(method),
                                  shape.channels);
}

}  // namespace cloom::composite
