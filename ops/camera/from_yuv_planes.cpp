#include "camera/internal/yuv.hpp"

namespace cloom::composite {

/// Three planes as RGB, such as Android's YUV_420_888. Their sizes tell the subsampling.
/// @types T = u8
/// @channels 1
/// @input u  Each row holds a sample every pixel_stride bytes, and may end with its last sample.
/// @input v  Likewise.
/// @param pixel_stride default=1 range=1..4  Bytes from one sample of chroma to the next.
/// @param matrix default=bt601 values=bt601,bt709,bt2020  The weights of the colours in luma.
/// @param range default=limited values=limited,full  Luma spans 16 to 235, as in video, or 0 to 255, as in JPEG and Android's camera.
OP Image from_yuv_planes(const Image& y, const Image& u, const Image& v, int pixel_stride, YuvMatrix matrix,
                         YuvRange range) {
    const Size frame = extent_of(y);
    const auto widened = [&](const char* name, const Image& plane) {
        const auto shift = [&](std::int64_t luma, std::int64_t chroma) {
            for (int halvings = 0; halvings <= 2; ++halvings) {
                if (divide_up<std::int64_t>(luma, 1 << halvings) == chroma) return halvings;
            }
            refuse_argument(name,
                            "{} is {}, which with pixel_stride={} is not all, half or a quarter of {}x{}",
                            name, describe(plane.shape()), pixel_stride, frame.width, frame.height);
        };
        const auto columns =
            divide_up<std::int64_t>(plane.shape().width * plane.shape().channels, pixel_stride);
        return primitive::plane(plane, frame, 0, 1, 0, 0, 0, pixel_stride, 1 << shift(frame.width, columns),
                                shift(frame.height, plane.shape().height));
    };
    return rgb_of(y, widened("u", u), widened("v", v), matrix, range);
}

}  // namespace cloom::composite
