#include "camera/internal/yuv.hpp"

#include "detail/luma.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// The shares of red and blue in luma, and the shares of 255 that luma and chroma span.
struct Colours {
    Colours(YuvMatrix matrix, YuvRange range)
        : red(detail::luma_weights(matrix).red),
          blue(detail::luma_weights(matrix).blue),
          luma(range == YuvRange::full ? 1 : 219.0 / 255),
          chroma(range == YuvRange::full ? 1 : 224.0 / 255),
          black(range == YuvRange::full ? 0 : 16),
          is_opencvs(matrix == YuvMatrix::bt601 && range == YuvRange::limited) {}

    double green() const { return 1 - red - blue; }

    double red, blue, luma, chroma;
    int black;
    /// OpenCV has this pair alone, and rounds its weights to three decimals first.
    bool is_opencvs;
};

int in_20_bits(double weight) {
    return static_cast<int>(std::lround(std::ldexp(weight, 20)));
}

}  // namespace

YuvLayout::YuvLayout(YuvFormat format)
    : v_first(format == YuvFormat::nv21 || format == YuvFormat::yv12),
      luma_second(format == YuvFormat::uyvy) {
    if (format == YuvFormat::nv12 || format == YuvFormat::nv21) planes = 2;
    if (format == YuvFormat::yuyv || format == YuvFormat::uyvy) planes = 1;
    if (planes == 1 || format == YuvFormat::i422) shift = {1, 0};
    if (format == YuvFormat::i444) shift = 0;
}

Size YuvLayout::chroma_size(Size frame) const {
    return {((frame.width - 1) >> shift.width) + 1, ((frame.height - 1) >> shift.height) + 1};
}

Shape YuvLayout::array_shape(Size frame) const {
    if ((frame.width & shift.width) != 0 || (frame.height & shift.height) != 0)
        refuse("this format needs an even {}, but the frame is {}x{}; planes may have any size",
               (frame.width & shift.width) != 0 ? "width" : "height", frame.width, frame.height);
    if (planes == 1) return {frame.width, frame.height, 2};
    return {frame.width, frame.height + (std::int64_t{2} * frame.height >> (shift.width + shift.height))};
}

Image rgb_of(const Image& y, const Image& u, const Image& v, YuvMatrix matrix, YuvRange range) {
    const Colours c(matrix, range);
    if (c.is_opencvs)
        return primitive::yuv_to_rgb(y, u, v, c.black, 1220542, 1673527, -409993, -852492, 2116026);
    const double v_to_red = 2 * (1 - c.red) / c.chroma;
    const double u_to_blue = 2 * (1 - c.blue) / c.chroma;
    return primitive::yuv_to_rgb(y, u, v, c.black, in_20_bits(1 / c.luma), in_20_bits(v_to_red),
                                 in_20_bits(-u_to_blue * c.blue / c.green()),
                                 in_20_bits(-v_to_red * c.red / c.green()), in_20_bits(u_to_blue));
}

std::array<Image, 3> yuv_of(const Image& rgb, YuvMatrix matrix, YuvRange range) {
    const Colours c(matrix, range);
    const Image colours = rgb.shape().channels == 1 ? cloom::cvt_color(rgb, ColorConversion::gray2rgb) : rgb;
    if (c.is_opencvs)
        return {primitive::weigh_colours(colours, 269484, 528482, 102760, c.black),
                primitive::weigh_colours(colours, -155188, -305135, 460324, 128),
                primitive::weigh_colours(colours, 460324, -385875, -74448, 128)};
    const auto weighed = [&](double scale, double red, double blue, int zero) {
        return primitive::weigh_colours(colours, in_20_bits(scale * red), in_20_bits(scale * c.green()),
                                        in_20_bits(scale * blue), zero);
    };
    return {weighed(c.luma, c.red, c.blue, c.black),
            weighed(c.chroma / 2 / (c.blue - 1), c.red, c.blue - 1, 128),
            weighed(c.chroma / 2 / (c.red - 1), c.red - 1, c.blue, 128)};
}

}  // namespace cloom::composite
