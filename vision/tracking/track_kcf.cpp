#include "detail/calls.hpp"
#include "detail/products.hpp"
#include "internal/points.hpp"

#include <numbers>

namespace cloom::composite {
namespace {

constexpr int kcf_side = 64, model_rows = 3 * kcf_side + 1, most_targets = 4096;

/// The steps of kcf.cl, each on a batch of the targets.
class CorrelationFilter {
public:
    CorrelationFilter(const Image& src, std::int64_t targets, double sigma)
        : size_(size_of_picture("src", src)),
          frames_(src.shape().batch == 1
                      ? src
                      : reshaped(src, {size_.width, size_.height * src.shape().batch, src.shape().channels})),
          targets_(targets),
          sigma_(sigma) {}

    /// The spectra of the features around each target of a state.
    using Features = std::array<Image, 2>;

    Image first_state(const Image& boxes) const {
        WholeKernel node = kernels();
        const Array state = node.blank(Type::f32, {3, 1}, 2);
        node.launch("take_own_box", work_groups(1, 1, 1), boxes, state);
        return node.finish(state);
    }

    Image next_state(const Image& model, double least) const {
        const Image likeness = compared(features(model, model_rows - 1), {model, model}, kcf_side);
        WholeKernel filtering = kernels();
        const Array spectrum = grid_in(filtering);
        filtering.launch("apply_filter", Size(kcf_side), likeness, model, spectrum);
        WholeKernel node = kernels();
        const Array state = node.blank(Type::f32, {3, 1}, 2);
        node.launch("follow_peak", work_groups(1, 1, 1), cloom::idft(filtering.finish(spectrum)), model,
                    size_, least, state);
        return node.finish(state);
    }

    Image learnt(const Image& state, const std::optional<Image>& old, double least, double rate,
                 double lambda) const {
        const Features own = features(state, 0);
        WholeKernel node = kernels();
        const Array model = node.blank(Type::f32, {kcf_side, model_rows}, 2);
        node.launch("learn", Size(kcf_side), own[0], own[1], compared(own, own, 0), wanted_spectrum(), state,
                    old.value_or(state), old ? 1 : 0, least, rate, lambda, model);
        return node.finish(model);
    }

    Image listed(const Image& state, std::int64_t pictures) const {
        WholeKernel node = kernels();
        node.set_batch(pictures);
        const Size size{pictures > 1 ? 6 : 5, static_cast<int>(targets_)};
        const Array boxes =
            pictures > 1 ? node.joined_list(Type::f32, size.width, size.height) : node.blank(Type::f32, size);
        node.set_batch(1);
        node.launch("list_targets", size, state, size, boxes);
        return node.finish(boxes);
    }

private:
    WholeKernel kernels() const {
        WholeKernel node(frames_, {kernel_source("kcf.cl")},
                         fmt::format("SIDE={} CHANNELS={}", kcf_side, frames_.shape().channels));
        node.set_batch(targets_);
        return node;
    }

    static Array grid_in(WholeKernel& node) { return node.blank(Type::f32, kcf_side, 2); }

    template <class Function>
    Image table_of(int channels, Function along_an_axis) const {
        std::vector<float> table(std::size_t{kcf_side} * kcf_side * channels);
        for (int i = 0; i < kcf_side * kcf_side; ++i)
            table[std::size_t{1} * i * channels] =
                static_cast<float>(along_an_axis(i % kcf_side) * along_an_axis(i / kcf_side));
        return Image({table.data(), Type::f32, {kcf_side, kcf_side, channels}}, frames_.device());
    }

    /// That of a bell around no shift, whose deviation is a sixteenth of the target's side.
    Image wanted_spectrum() const {
        constexpr double deviation = kcf_side / 2.5 / 16, turn = 2 * std::numbers::pi;
        return table_of(2, [](int i) {
            return std::sqrt(turn) * deviation *
                   std::exp(-std::pow(turn * deviation * std::min(i, kcf_side - i) / kcf_side, 2) / 2);
        });
    }

    Features features(const Image& state, int row) const {
        const Image window =
            table_of(1, [](int i) { return std::pow(std::sin(std::numbers::pi * (i + 0.5) / kcf_side), 2); });
        WholeKernel node = kernels();
        const Array first = grid_in(node), second = grid_in(node);
        node.launch("sample_features", {Size(kcf_side), 64}, frames_, size_, state, row, window, first,
                    second);
        const Images both = node.finish({first, second});
        return {cloom::dft(both[0]), cloom::dft(both[1])};
    }

    /// The spectrum of how alike two sets of features are at each shift.
    Image compared(const Features& seen, const Features& known, int second_row) const {
        WholeKernel correlating = kernels();
        const Array product = grid_in(correlating), squares = correlating.blank(Type::f32, {kcf_side, 1});
        correlating.launch("correlate", Size(kcf_side), seen[0], seen[1], known[0], known[1], second_row,
                           product, squares);
        const Images both = correlating.finish({product, squares});
        WholeKernel node = kernels();
        const Array likeness = grid_in(node);
        node.launch("apply_bell", {Size(kcf_side), kcf_side}, cloom::idft(both[0]), both[1], sigma_,
                    likeness);
        return cloom::dft(node.finish(likeness));
    }

    Size size_;
    Image frames_;
    std::int64_t targets_;
    double sigma_;
};

/// The boxes as rows of kcf.cl's `Target`.
Image first_targets(const ImageOrNumbers& boxes, const Image& src) {
    const auto [width, height] = size_of_picture("src", src);
    const std::int64_t pictures = src.shape().batch;
    const Image list = as_list(boxes, src);
    if (columns_of(list) < (pictures > 1 ? 5 : 4))
        refuse_argument(
            "boxes", "boxes must have rows that start with left, top, width and height{}, but has rows of {}",
            pictures > 1 ? ", and end with a picture's index" : "", columns_of(list));
    std::vector<float> targets;
    for (const std::vector<double>& box : rows_of("boxes", boxes, columns_of(list))) {
        const double picture = pictures > 1 ? box.back() : 0;
        if (box[2] < 1 || box[3] < 1 || box[2] > 4 * width || box[3] > 4 * height || box[0] >= width ||
            box[1] >= height || box[0] + box[2] <= 0 || box[1] + box[3] <= 0)
            refuse_argument("boxes",
                            "the box of {}x{} at ({}, {}) is empty, or lies outside the frame of {}x{}",
                            box[2], box[3], box[0], box[1], width, height);
        if (picture < 0 || picture >= static_cast<double>(pictures) || picture != std::floor(picture))
            refuse_argument("boxes", "with a batch, the last column of boxes must name an image from 0 to {}",
                            pictures - 1);
        for (const double number : {box[0], box[1], box[2], box[3], 1.0, picture})
            targets.push_back(static_cast<float>(number));
    }
    const std::int64_t count = std::ssize(targets) / 6;
    if (count < 1 || count > most_targets)
        refuse_argument("boxes", "boxes must have 1 to {} rows, but has {}", most_targets, count);
    return Image({targets.data(), Type::f32, {6, count}}, src.device());
}

}  // namespace

/// Follows boxes from frame to frame with kernelised correlation filters, all in one batch. It gives a row of
/// left, top, width, height and response for each, in f32. A box keeps its size. The model is for the next
/// frame's call alone. Unlike OpenCV's, it needs no trained table of colour names: its features are
/// brightness, slope and two differences of colours.
/// @opencv TrackerKCF
/// @columns found left top width height response
/// @types T = u8
/// @types U = f32 u8
/// @channels 1 3 4
/// @results found next_model
/// @table boxes default=auto  Where the targets are in the first frame: rows that start with left, top, width and height. Later frames do not read it.
/// @input model default=auto type=U  What the last frame's call gave. Left out, or a frame, this is the first frame.
/// @param detect_thresh default=0.25 range=0..1  A target whose response is lower counts as hidden. Its box and its filter then stay as they are.
/// @param sigma default=0.2 range=0.01..100  The width of the Gaussian kernel.
/// @param regularization default=0.0001 range=1e-9..100  OpenCV's lambda.
/// @param interp_factor default=0.075 range=0..1  How much of the filter each frame replaces.
OP Images track_kcf(const Image& src, const std::optional<ImageOrNumbers>& boxes,
                    const std::optional<Image>& model, double detect_thresh, double sigma,
                    double regularization, double interp_factor) {
    const bool has_model = model && model->type() == Type::f32;
    if (model &&
        model->shape() != (has_model ? Shape{kcf_side, model_rows, 2, model->shape().batch} : src.shape()))
        refuse_argument("model", "model is not one that track_kcf gave");
    if (!has_model && !boxes) refuse_argument("boxes", "the first frame needs boxes");
    const Image start = has_model ? *model : first_targets(*boxes, src);
    const CorrelationFilter filter(src, has_model ? start.shape().batch : start.shape().height, sigma);
    const Image state = has_model ? filter.next_state(start, detect_thresh) : filter.first_state(start);
    return {
        filter.listed(state, src.shape().batch),
        filter.learnt(state, has_model ? model : std::nullopt, detect_thresh, interp_factor, regularization)};
}

}  // namespace cloom::composite
