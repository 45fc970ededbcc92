#include "camera/internal/yuv.hpp"

namespace cloom::composite {

namespace {

Size frame_in(const Shape& array, const YuvLayout& layout) {
    const int halvings = layout.shift.width + layout.shift.height;
    const std::int64_t height =
        layout.planes == 1 ? array.height : (array.height << halvings) / ((1 << halvings) + 2);
    const Size frame{static_cast<int>(array.width), static_cast<int>(height)};
    const Shape expected = layout.array_shape(frame);
    if (height == 0 || expected.height != array.height || expected.channels != array.channels)
        refuse_argument(
            "format", "a frame of this format is an array of {}, but src is {}; for plain bytes, give size",
            layout.planes == 1
                ? "2 channels"
                : fmt::format("1 channel and {} rows for each of the picture's", 1 + 2.0 / (1 << halvings)),
            describe(array));
    return frame;
}

Image from_bytes(const Image& src, const YuvLayout& layout, Size frame, YuvMatrix matrix, YuvRange range) {
    const Size chroma = layout.chroma_size(frame);
    const std::int64_t lumas =
        std::int64_t{layout.planes == 1 ? 2 * chroma.width : frame.width} * frame.height;
    const std::int64_t chromas = std::int64_t{chroma.width} * chroma.height;
    if (src.shape().height != 1 || src.shape().width * src.shape().channels != lumas + 2 * chromas)
        refuse_argument("size", "such a frame of {}x{} is one row of {} bytes, but src is {}", frame.width,
                        frame.height, lumas + 2 * chromas, describe(src.shape()));
    const int step = layout.planes == 3 ? 1 : 4 / layout.planes;
    const auto colour = [&](int index) {
        const auto start =
            static_cast<int>(layout.planes == 1 ? 0 : lumas + (layout.planes == 3 ? index * chromas : 0));
        return primitive::plane(src, frame, 0, 0, chroma.width * step, start, layout.offset_of(index), step,
                                1 << layout.shift.width, layout.shift.height);
    };
    const Image luma = layout.planes == 1 ? primitive::plane(src, frame, 0, 0, 4 * chroma.width, 0,
                                                             layout.luma_second ? 1 : 0, 2, 1, 0)
                                          : primitive::plane(src, frame, 0, 0, frame.width, 0, 0, 1, 1, 0);
    return rgb_of(luma, colour(layout.v_first ? 1 : 0), colour(layout.v_first ? 0 : 1), matrix, range);
}

}  // namespace

/// A camera's or a video's frame as RGB. It fuses with what follows.
/// @opencv cvtColor
/// @types T = u8
/// @input src  The frame as OpenCV holds it: chroma in rows under the luma or, for yuyv and uyvy, in a second channel.
/// @param format values=nv12,nv21,i420,yv12,i422,i444,yuyv,uyvy  How its samples lie.
/// @param matrix default=bt601 values=bt601,bt709,bt2020  The weights of the colours in luma.
/// @param range default=limited values=limited,full  Luma spans 16 to 235, as in video, or 0 to 255, as in JPEG and Android's camera.
/// @param size default=auto range=1..65536  The picture's size, if src is the frame's bytes in one row. It may be odd.
OP Image from_yuv(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range,
                  std::optional<Size> size) {
    const YuvLayout layout(format);
    if (size) return from_bytes(src, layout, *size, matrix, range);
    const Size frame = frame_in(src.shape(), layout);
    const Size chroma = layout.chroma_size(frame);
    const int per_line = layout.planes == 3 ? frame.width / chroma.width : 1;
    const auto colour = [&](int index) {
        const int first_row =
            layout.planes == 1 ? 0
                               : frame.height * per_line + (layout.planes == 3 ? index * chroma.height : 0);
        return primitive::plane(src, frame, first_row, per_line, chroma.width, 0, layout.offset_of(index),
                                layout.planes == 3 ? 1 : 4 / layout.planes, 1 << layout.shift.width,
                                layout.shift.height);
    };
    const Image luma = primitive::plane(src, frame, 0, 1, 0, 0, layout.luma_second ? 1 : 0,
                                        layout.planes == 1 ? 2 : 1, 1, 0);
    return rgb_of(luma, colour(layout.v_first ? 1 : 0), colour(layout.v_first ? 0 : 1), matrix, range);
}

}  // namespace cloom::composite
