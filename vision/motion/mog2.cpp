#include "internal/pictures.hpp"

namespace cloom::composite {

/// Tells what moves from the background, with a mixture of Gaussians for each pixel. The mask is 255 for
/// foreground, 127 for shadow and else 0. The model is for the next frame's call alone.
/// @opencv BackgroundSubtractorMOG2
/// @bound always share=0.001 tie=1e-4  A pixel may change its class if moving a threshold by that share of itself would change OpenCV's.
/// @types T = u8
/// @types U = f32 u8
/// @results mask next_model
/// @input model default=auto type=U  What the last frame's call gave. Left out, or a frame, it starts anew.
/// @param history default=500 range=1..  About how many frames the model remembers.
/// @param var_threshold default=16 range=0..  The squared distance, in variances, past which a colour is not a mode's.
/// @param detect_shadows default=true  Else a shadow is foreground.
/// @param learning_rate default=auto range=0..1  0 freezes the model, and 1 starts it anew. It follows from history unless you say.
OP Images mog2(const Image& src, const std::optional<Image>& model, int history, double var_threshold,
               bool detect_shadows, std::optional<double> learning_rate) {
    const Size size = size_of_picture("src", src);
    const int channels = src.shape().channels, per_mode = std::max(2 + channels, 4);
    const Size planes{size.width, size.height * (1 + 5 * per_mode) + 1};
    const bool is_model = is_state("model", model, src, Type::f32, planes);
    WholeKernel node(src, {kernel_source("mog2.cl")},
                     fmt::format("CHANNELS={} PLANES={}", channels, per_mode));
    const Array mask = node.fused_result("mask", Type::u8, size), next_model = node.blank(Type::f32, planes);
    const Array old = is_model ? node.input(*model) : node.blank(Type::f32, 1);
    node.launch("subtract", {size, 64}, node.fused_input("frame", src), size, old,
                is_model && learning_rate != 1 ? 1 : 0, history, var_threshold, detect_shadows ? 1 : 0,
                learning_rate.value_or(-1), next_model, mask);
    return node.finish({mask, next_model});
}

}  // namespace cloom::composite
