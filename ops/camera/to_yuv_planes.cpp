#include "camera/internal/one_pass.hpp"
#include "geometry/internal/lines.hpp"

namespace cloom::composite {
namespace {

/// The first `count` samples of each block, as `thin_chroma` takes them.
Taps thinning_taps(int length, int shift, int count) {
    Taps taps{{}, {}, count};
    for (int first = 0; first < length; first += 1 << shift) taps.first.numbers.push_back(first);
    taps.weights.numbers.resize(taps.first.numbers.size() * count, 2.0 / count);
    return taps;
}

}  // namespace

/// RGB or gray as three planes, of any size. Alpha is dropped.
/// @results y u v
/// @types T = u8
/// @channels 1 3 4
/// @param format default=i420 values=nv12,nv21,i420,yv12,i422,i444,yuyv,uyvy  A format with the subsampling to use.
/// @param matrix default=bt601 values=bt601,bt709,bt2020  The weights of the colours in luma.
/// @param range default=limited values=limited,full  Luma spans 16 to 235, as in video, or 0 to 255, as in JPEG and Android's camera.
OP Images to_yuv_planes(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range) {
    const YuvLayout layout(format);
    const auto [y, u, v] = yuv_of(src, matrix, range);
    if (layout.shift.width == 0) return {y, u, v};
    if (suits_one_pass(y, layout)) return in_one_pass({y, u, v}, layout, true);
    const Size frame = extent_of(src);
    const Taps across = thinning_taps(frame.width, 1, layout.shift.height == 0 ? 2 : 1);
    if (const auto both = resample_in_lines(
            cloom::merge(u, v), across, thinning_taps(frame.height, layout.shift.height, 1), {.sum_bits = 2}))
        return {y, cloom::extract_channel(*both, 0), cloom::extract_channel(*both, 1)};
    const auto [thin_u, thin_v] = primitive::thin_chroma(u, v, layout.chroma_size(frame), layout.shift);
    return {y, thin_u, thin_v};
}

}  // namespace cloom::composite
