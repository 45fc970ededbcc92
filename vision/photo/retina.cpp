#include "internal/planes.hpp"

#include <cmath>

namespace cloom::composite {
namespace {

/// The low-pass filter of one layer of cells.
struct CellLayer {
    /// `spread` is in pixels, and `leak` is what the layer loses and what it keeps of the last frame,
    /// together.
    CellLayer(double spread, double leak) {
        const double ratio = (1 + leak) / (1.6 * spread * spread);
        decay = 1 / (1 + ratio + std::sqrt(ratio * (2 + ratio)));
        gain = (1 - decay) / (1 + decay) / std::sqrt(1 + leak);
    }

    /// Along one axis.
    double decay, gain;
};

/// Launches retina.cl's filter on some planes of one array, into some of another.
class CellSpreader {
public:
    CellSpreader(PlaneKernels& node, Size size)
        : node_(node), size_(size), half_done_(node.planes(size, 2)) {}

    void spread(const CellLayer& layer, int planes, Array source, int from, Array target, int to) {
        // Over its reach, a pixel fades to a hundred-thousandth. A GPU needs more work-items than there are
        // lines.
        const int reach = static_cast<int>(std::ceil(std::log(1e-5) / std::log(layer.decay))),
                  run = node_.is_cpu ? 1 << 15 : 32;
        const double taps = 3.0 * (std::min(run, size_.width) + reach);
        node_.launch("spread_across", {size_.height, planes * divide_up(size_.width, run), taps}, source,
                     from, planes, size_, layer.decay, layer.gain, run, reach, half_done_);
        node_.launch("spread_down",
                     node_.in_lanes({size_.width, planes * divide_up(size_.height, run)}, taps), half_done_,
                     planes, size_, layer.decay, layer.gain, run, reach, to, target);
    }

private:
    PlaneKernels& node_;
    Size size_;
    Array half_done_;
};

}  // namespace

/// A model of the retina, for frames of a video. parvo is the picture with its light evened out and its
/// detail enhanced, and magno is bright where something moves. Both are u8 and span 0 to 255. They settle
/// within about ten frames. The state is for the next frame's call alone.
/// @opencv bioinspired::Retina
/// @bound always within=1
/// @bound channels=3 within=8 share=0.05 farthest=100  The colours of parvo come from a fixed window of cones, where OpenCV's follows the edges.
/// @types T = u8
/// @types U = f32 u8
/// @channels 1 3
/// @results parvo magno next_state
/// @input state default=auto type=U  What the last frame's call gave. Left out, or a frame, it starts from darkness.
/// @param photoreceptors_sensitivity default=0.75 range=0..1  How much the receptors adapt to the light around them.
/// @param photoreceptors_temporal default=0.9 range=0..100  About how many frames they remember.
/// @param photoreceptors_spatial default=0.53 range=0.01..100  About how many pixels they spread over.
/// @param horizontal_gain default=0.01 range=0..100  With 0, parvo has only contrasts; more keeps more of the mean brightness.
/// @param horizontal_temporal default=0.5 range=0..100  The memory of the horizontal cells, which see the surroundings.
/// @param horizontal_spatial default=7 range=0.01..100  Their spread.
/// @param ganglion_sensitivity default=0.75 range=0..1  How much parvo enhances weak contrasts.
/// @param parasol_spatial default=7 range=0.01..100  The spread of magno.
/// @param amacrine_temporal default=2 range=0.01..100  About how many frames a motion stays in magno.
/// @param magno_sensitivity default=0.95 range=0..1  How much magno enhances weak motion.
OP Images retina(const Image& src, const std::optional<Image>& state, double photoreceptors_sensitivity,
                 double photoreceptors_temporal, double photoreceptors_spatial, double horizontal_gain,
                 double horizontal_temporal, double horizontal_spatial, double ganglion_sensitivity,
                 double parasol_spatial, double amacrine_temporal, double magno_sensitivity) {
    constexpr int layers = 6;
    const Size size = size_of_picture("src", src);
    const int has_old = is_state("state", state, src, Type::f32, {layers * size.width, size.height}) ? 1 : 0;
    const bool is_colour = src.shape().channels == 3;
    const Image light = is_colour ? primitive::cone_mosaic(src) : cloom::convert(src, Type::f32);
    const CellLayer receptors(photoreceptors_spatial, photoreceptors_temporal),
        horizontal(horizontal_spatial, horizontal_gain + horizontal_temporal), parasols(parasol_spatial, 0);

    PlaneKernels node(src, {kernel_source("retina.cl")});
    CellSpreader cells(node, size);
    const Grid grid = node.in_lanes(size);
    const Array old = has_old != 0 ? node.input(*state) : node.blank(Type::f32, 1),
                now = node.planes(size, layers), work = node.planes(size, 4), parvo = node.planes(size, 1),
                magno = node.planes(size, 1);
    node.launch("feed_receptors", grid, light, in_f32(cloom::mean(light)), old, has_old, size,
                photoreceptors_sensitivity, photoreceptors_temporal, work);
    cells.spread(receptors, 1, work, 0, now, 0);
    node.launch("feed_horizontal", grid, now, old, has_old, size, horizontal_temporal, work);
    cells.spread(horizontal, 1, work, 0, now, 1);
    node.launch("feed_inner", grid, old, has_old, size, photoreceptors_temporal,
                std::exp(-1 / amacrine_temporal), now, work);
    cells.spread(receptors, 2, work, 0, now, 2);
    cells.spread(parasols, 2, now, 4, work, 0);
    cells.spread(parasols, 2, work, 0, work, 2);
    node.launch("give_channels", grid, now, work, size, ganglion_sensitivity, magno_sensitivity, parvo,
                magno);
    const Images results = node.finish({parvo, magno, now});
    const auto stretched = [](const Image& channel) {
        return cloom::normalize(channel, 0, 255, Normalization::minmax);
    };
    return {is_colour ? primitive::cone_colours(stretched(results[0]))
                      : cloom::convert(stretched(results[0]), Type::u8),
            cloom::convert(stretched(results[1]), Type::u8), results[2]};
}

}  // namespace cloom::composite
