#include "internal/planes.hpp"

namespace cloom::composite {

/// Tells what moves from the background, by each pixel's nearest colours among 21 that it has had. The mask
/// is 255 for foreground, 127 for shadow and else 0. The model is for the next frame's call alone.
/// @opencv BackgroundSubtractorKNN
/// @bound always share=0.02 farthest=255  Each pixel keeps colours at random moments, and those are not OpenCV's.
/// @types T = u8
/// @types U = u32 u8
/// @channels 1 3 4
/// @results mask next_model
/// @input model default=auto type=U  What the last frame's call gave. Left out, or a frame, it starts anew.
/// @param history default=500 range=1..  About how many frames the model remembers.
/// @param dist2_threshold default=400 range=0..  The squared distance under which two colours are near.
/// @param detect_shadows default=true  Else a shadow is foreground.
/// @param learning_rate default=auto range=0..1  0 freezes the model, and 1 starts it anew. It follows from history unless you say.
OP Images background_subtractor_knn(const Image& src, const std::optional<Image>& model, int history,
                                    double dist2_threshold, bool detect_shadows,
                                    std::optional<double> learning_rate) {
    constexpr int samples = 21;
    const Size size = size_of_picture("src", src), whole{samples * size.width, size.height + 1};
    const int has_old = is_state("model", model, src, Type::u32, whole) && learning_rate != 1 ? 1 : 0;
    PlaneKernels node(src, {kernel_source("knn.cl")},
                      fmt::format("CHANNELS={}", std::min(src.shape().channels, 3)));
    const Array old = has_old != 0 ? node.input(*model) : node.blank(Type::u32, 1),
                next_model = node.blank(Type::u32, whole), labels = node.planes(size, 1);
    node.launch("advance_clocks", work_groups(1, 1, 1), old, has_old, size, history,
                learning_rate.value_or(-1), next_model);
    node.launch("subtract_samples", node.in_lanes(size, 64), primitive::colour_word(src), size, old, has_old,
                dist2_threshold, detect_shadows ? 1 : 0, learning_rate == 0 && has_old != 0 ? 0 : 1,
                next_model, labels);
    const Images results = node.finish({labels, next_model});
    return {cloom::convert(results[0], Type::u8), results[1]};
}

}  // namespace cloom::composite
