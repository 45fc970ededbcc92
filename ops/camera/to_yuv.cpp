#include "camera/internal/one_pass.hpp"

namespace cloom::composite {

/// RGB or gray as a frame in the shape that from_yuv takes. Alpha is dropped.
/// @opencv cvtColor
/// @bound format=yuyv,uyvy within=1  For these, OpenCV has shorter weights.
/// @types T = u8
/// @channels 1 3 4
/// @param format default=i420 values=nv12,nv21,i420,yv12,i422,i444,yuyv,uyvy  How its samples lie.
/// @param matrix default=bt601 values=bt601,bt709,bt2020  The weights of the colours in luma.
/// @param range default=limited values=limited,full  Luma spans 16 to 235, as in video, or 0 to 255, as in JPEG and Android's camera.
OP Image to_yuv(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range) {
    const YuvLayout layout(format);
    const Size frame = extent_of(src);
    const Shape array = layout.array_shape(frame);
    const Size size{frame.width, static_cast<int>(array.height)};
    const std::array planes = yuv_of(src, matrix, range);
    if (suits_one_pass(planes[0], layout)) return in_one_pass(planes, layout, false).front();
    const auto [y, u, v] = cloom::to_yuv_planes(src, format, matrix, range);
    const Image &first = layout.v_first ? v : u, &second = layout.v_first ? u : v;
    if (layout.planes == 3)
        return primitive::stack_planes(y, first, second, size, frame.height, layout.chroma_size(frame));
    return primitive::pack_yuv(y, first, second, size, frame.height, layout.planes, layout.luma_second,
                               array.channels);
}

}  // namespace cloom::composite
