#include "base/fail.hpp"
#include "base/samples.hpp"
#include "tensor/internal/boxes.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

double for_channel(const char* name, const ImageOrNumbers& given, int channel, int channels) {
    if (const auto* number = std::get_if<double>(&given.value)) return *number;
    const auto* list = std::get_if<List>(&given.value);
    if (list == nullptr || (list->numbers.size() != 1 && std::ssize(list->numbers) != channels))
        refuse_argument(name, "{} must be one number, or a list with one for each of {} channels", name,
                        channels);
    return list->numbers[channel % list->numbers.size()];
}

}  // namespace

/// A picture, or many crops of it, as a batch for a neural network, in one kernel. It resizes linearly, pads,
/// and gives (sample / white - mean) / std. A batch of NCHW is for output: other operators see its planes as
/// gray images.
/// @opencv dnn::blobFromImage
/// @bound always within=1  That is one level of the input, before it is normalised: OpenCV rounds after resizing.
/// @types T = u8 u16 f16 f32
/// @types U = f32 f16 i8 u8
/// @param size range=1..16384  The tensor's width and height.
/// @param boxes default=auto  Rows of [x, y, width, height], rounded to pixels; each becomes one image of the batch. The whole image unless you say.
/// @param letterbox default=true  Keeps the aspect, and centres the picture; false stretches it.
/// @input mean default=0  One number, or one for each channel, where white is 1.
/// @input std default=1  Likewise.
/// @param layout default=nchw values=nchw,nhwc  The order of the axes.
/// @param type default=f32 binds=U  The result's type.
/// @param pad default=0  The input's level for the bars, and for what a box holds outside the image.
/// @param quantum default=auto range=1e-12..  The value is divided by it: 1/255 for an integer type unless you say.
/// @param zero_point default=auto  Added after that: -128 for i8 unless you say.
OP Image to_tensor(const Image& src, Size size, const std::optional<List>& boxes, bool letterbox,
                   const ImageOrNumbers& mean, const ImageOrNumbers& std, TensorLayout layout, Type type,
                   double pad, std::optional<double> quantum, std::optional<double> zero_point) {
    const std::vector<Placement> placements = placements_of(src, size, boxes, letterbox);
    const int channels = src.shape().channels;
    List levels{std::vector<double>(8)};
    for (int c = 0; c < channels; ++c) {
        const double gain =
            1 / (for_channel("std", std, c, channels) * quantum.value_or(is_float(type) ? 1 : 1.0 / 255));
        if (!std::isfinite(gain)) refuse_argument("std", "std cannot be 0");
        levels.numbers[c] = gain / white_of(src.type());
        levels.numbers[4 + c] =
            zero_point.value_or(type == Type::i8 ? -128 : 0) - for_channel("mean", mean, c, channels) * gain;
    }
    return tensor_of_boxes(src, placements, {size, layout == TensorLayout::nchw, type, pad, levels});
}

}  // namespace cloom::composite
