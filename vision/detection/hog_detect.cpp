#include "detail/products.hpp"
#include "detection/internal/boxes.hpp"
#include "detection/internal/hog_layout.hpp"
#include "internal/marks.hpp"

namespace cloom::composite {
namespace {

Image weights_in_a_row(const ImageOrNumbers& given, const Image& src, int length) {
    const auto* numbers = std::get_if<List>(&given.value);
    const Image weights =
        numbers != nullptr
            ? Image(std::vector<float>(numbers->numbers.begin(), numbers->numbers.end()), src.device())
            : std::get<Image>(given.value);
    const std::int64_t count = weights.shape().samples();
    if (count != length && count != length + 1)
        refuse_argument("weights",
                        "weights must have a descriptor's {} numbers, and perhaps a bias, but has {}; was it "
                        "trained for another win_size?",
                        length, count);
    const Image row = weights.shape().width == count ? weights : reshaped(weights, {count, 1});
    return in_f32(row);
}

}  // namespace

/// Finds objects of any size with a linear classifier of HOG descriptors. It gives rows of left, top, width,
/// height and score, in f32. At least 95% of the boxes are OpenCV's, in that they have 80% of their union in
/// common.
/// @opencv HOGDescriptor::detectMultiScale
/// @columns return left top width height score
/// @types T = u8
/// @channels 1 3
/// @table weights  The classifier: a weight for each number of a descriptor, and then perhaps a bias.
/// @param hit_threshold default=0  The least score of a window.
/// @param win_stride default=auto range=1..1024  From one window to the next. It is the size of a cell unless you say.
/// @param padding default=0 range=0..1024  How far windows may reach outside, where the picture is reflected.
/// @param scale default=1.05 range=1..16  From one size of the picture to the next. With 1, it is searched at its own size alone.
/// @param group_threshold default=2 range=0..  As for group_rectangles.
/// @param win_size default=auto range=1..1024  The size of a window. It is 64 by 128 unless you say.
/// @param block_size default=16 range=1..1024  The histograms of a block are normalised together.
/// @param block_stride default=8 range=1..1024  From one block of a window to the next.
/// @param cell_size default=8 range=1..1024  Each cell has one histogram.
/// @param nbins default=9 range=2..64  The bins of a histogram.
/// @param gamma_correction default=true  Takes the square root of each sample first.
/// @param signed_gradient default=false  The bins cover a whole turn, and not half of one.
OP Image hog_detect(const Image& src, const ImageOrNumbers& weights, double hit_threshold,
                    std::optional<Size> win_stride, Size padding, double scale, int group_threshold,
                    std::optional<Size> win_size, Size block_size, Size block_stride, Size cell_size,
                    int nbins, bool gamma_correction, bool signed_gradient) {
    constexpr std::size_t most_levels = 64;
    const Size whole = size_of_picture("src", src);
    const HogLayout layout({win_size, win_stride, padding, block_size, block_stride, cell_size, nbins,
                            gamma_correction, signed_gradient},
                           src.device());
    const Image row = weights_in_a_row(weights, src, layout.length());
    WholeKernel node(src, {kernel_source("hits.cl")});
    const Array hits = node.list(Type::i32, 4, room_for(whole, 1.0 / 256));
    std::vector<DetectorLevel> levels;
    for (DetectorLevel level{1, whole}; levels.size() < (scale > 1 ? most_levels : 1);
         level = {level.scale * scale, scaled(whole, 1 / (level.scale * scale))}) {
        const Size windows = layout.windows_in(level.size);
        const bool is_small =
            level.size.width < layout.window.width || level.size.height < layout.window.height;
        if (windows.width == 0 || (is_small && !levels.empty())) break;
        const Image picture = levels.empty() ? src
                                             : cloom::resize(src, level.size.width, level.size.height,
                                                             Interpolation::linear_exact);
        node.launch("list_hits", windows, layout.scores(picture, row), windows, layout.columns_apart(),
                    hit_threshold, static_cast<int>(levels.size()), layout.window_stride, layout.padding,
                    hits);
        levels.push_back(level);
    }
    return boxes_of(node.finish(hits), levels, layout.window, whole, group_threshold, true);
}

}  // namespace cloom::composite
