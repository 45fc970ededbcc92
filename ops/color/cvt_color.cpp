#include "base/fail.hpp"
#include "base/samples.hpp"
#include "primitives.hpp"

#include <string>

#include <cmath>

namespace cloom::composite {
namespace {

// A code such as "bgr2hsv_full", taken apart.
struct Conversion {
    explicit Conversion(ColorConversion code)
        : name(Operator::builtin("cvt_color")
                   .info()
                   .parameters.at(1)
                   .choices.at(static_cast<std::size_t>(code))),
          from(name.substr(0, name.find('2'))),
          to(name.substr(from.size() + 1, name.find('_') - from.size() - 1)) {}

    // A whole turn of hue. OpenCV's full range is not the same in both directions.
    double turn(Type type) const {
        if (is_float(type)) return 360;
        return !name.ends_with("_full") ? 180 : from.starts_with('h') ? 255 : 256;
    }

    std::string name;
    std::string from;
    std::string to;
};

bool is_rgb(const std::string& space) {
    return space.starts_with("rgb") || space.starts_with("bgr");
}

void check_input(const Image& src, const Conversion& code) {
    const int channels = src.shape().channels;
    if (code.from == "gray" ? channels != 1 : channels != 3 && !(is_rgb(code.from) && channels == 4))
        refuse_argument("code", "{} needs {}, but src has {}", code.name,
                        code.from == "gray" ? "1 channel"
                        : is_rgb(code.from) ? "3 or 4 channels"
                                            : "3 channels",
                        channels);
    const std::string& space = is_rgb(code.from) ? code.to : code.from;
    if (src.type() == Type::u16 && (space.starts_with('h') || space.starts_with('l')))
        refuse_argument("code", "{} takes no u16; use convert(f32, {}) first", code.name,
                        1 / white_of(Type::u16));
}

List srgb_curve() {
    List curve;
    for (int level = 0; level < 256; ++level) {
        const double v = level / 255.0;
        curve.numbers.push_back(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
    }
    return curve;
}

Image from_rgb(const Image& rgb, const Conversion& code) {
    if (code.to == "gray") return cloom::gray(rgb);
    if (code.to == "ycrcb" || code.to == "yuv") return primitive::rgb_to_luma(rgb, code.to == "yuv");
    if (code.to == "xyz") return primitive::rgb_and_xyz(rgb, false);
    if (code.to.starts_with('h')) return primitive::rgb_to_hue(rgb, code.to == "hls", code.turn(rgb.type()));
    return primitive::rgb_to_cie(rgb, srgb_curve(), code.to == "luv");
}

Image to_rgb(const Image& src, const Conversion& code) {
    if (code.from == "gray") return primitive::shuffle(src, 0, 0, 0, 0, 3);
    if (code.from == "ycrcb" || code.from == "yuv") return primitive::luma_to_rgb(src, code.from == "yuv");
    if (code.from == "xyz") return primitive::rgb_and_xyz(src, true);
    if (code.from.starts_with('h'))
        return primitive::hue_to_rgb(src, code.from == "hls", code.turn(src.type()));
    return primitive::cie_to_rgb(src, code.from == "luv");
}

Image arranged(const Image& src, bool swaps, int channels) {
    if (!swaps && channels == src.shape().channels) return src;
    constexpr int white = -2;
    return primitive::shuffle(src, swaps ? 2 : 0, 1, swaps ? 0 : 2, src.shape().channels == 4 ? 3 : white,
                              channels);
}

}  // namespace

/// Converts between colour spaces, with OpenCV's ranges: in u8, hue is 0 to 179 unless the code ends in
/// _full. Float RGB is 0 to 1.
/// @opencv cvtColor
/// @bound code=hsv2rgb,hsv2bgr,hsv2rgb_full,hsv2bgr_full,rgb2hls,hls2rgb,bgr2hls,hls2bgr,rgb2hls_full,hls2rgb_full,bgr2hls_full,hls2bgr_full within=1 relative=1e-5  Hue is measured around the circle.
/// @bound code=rgb2lab,lab2rgb,bgr2lab,lab2bgr&result=integer within=3  OpenCV reads tables, and cloom uses the formulas.
/// @bound code=rgb2luv,luv2rgb,bgr2luv,luv2bgr&result=integer within=9  Likewise.
/// @bound code=rgb2lab,lab2rgb,bgr2lab,lab2bgr,rgb2luv,luv2rgb,bgr2luv,luv2bgr&result=float relative=1e-2  Likewise.
/// @types T = u8 u16 f16 f32
/// @param code values=rgb2bgr,bgr2rgb,rgb2rgba,bgr2bgra,rgb2bgra,bgr2rgba,rgba2rgb,bgra2bgr,rgba2bgr,bgra2rgb,rgba2bgra,bgra2rgba,rgb2gray,gray2rgb,bgr2gray,gray2bgr,rgba2gray,gray2rgba,bgra2gray,gray2bgra,rgb2xyz,xyz2rgb,bgr2xyz,xyz2bgr,rgb2ycrcb,ycrcb2rgb,bgr2ycrcb,ycrcb2bgr,rgb2yuv,yuv2rgb,bgr2yuv,yuv2bgr,rgb2hsv,hsv2rgb,bgr2hsv,hsv2bgr,rgb2hsv_full,hsv2rgb_full,bgr2hsv_full,hsv2bgr_full,rgb2hls,hls2rgb,bgr2hls,hls2bgr,rgb2hls_full,hls2rgb_full,bgr2hls_full,hls2bgr_full,rgb2lab,lab2rgb,bgr2lab,lab2bgr,rgb2luv,luv2rgb,bgr2luv,luv2bgr  From what, and to what.
OP Image cvt_color(const Image& src, ColorConversion code) {
    const Conversion parts(code);
    check_input(src, parts);
    if (!is_rgb(parts.to)) return from_rgb(arranged(src, parts.from.starts_with('b'), 3), parts);
    return arranged(is_rgb(parts.from) ? src : to_rgb(src, parts),
                    parts.from.starts_with('b') != parts.to.starts_with('b'),
                    static_cast<int>(parts.to.size()));
}

}  // namespace cloom::composite
