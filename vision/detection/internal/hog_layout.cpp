#include "detection/internal/hog_layout.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace cloom::vision {
namespace {

/// How often `part` goes into `whole`, along each axis. Throws if something is left.
Size times_in(const char* name, Size part, Size whole, const char* whole_name) {
    if (whole.width < 0 || whole.height < 0 || whole.width % part.width != 0 ||
        whole.height % part.height != 0)
        refuse_argument(name, "{} must divide {}, but they are {}x{} and {}x{}", name, whole_name, part.width,
                        part.height, whole.width, whole.height);
    return {whole.width / part.width, whole.height / part.height};
}

Size cells_in_a_block(const HogOptions& options) {
    // A work-item keeps a block's histograms in its registers.
    constexpr int most_numbers = 256;
    const Size cells = times_in("cell_size", options.cell, options.block, "block_size");
    if (cells.width * cells.height * options.bins > most_numbers)
        refuse_argument("block_size", "a block may have {} numbers, but has {}x{} cells of {} bins",
                        most_numbers, cells.width, cells.height, options.bins);
    return cells;
}

/// A pixel counts for the two cells whose centres are nearest, and for less towards the block's edge.
Image cell_shares(Size block, Size cells, const Device& device) {
    const double sigma = (block.width + block.height) / 8.0;
    const int longest = std::max(block.width, block.height);
    std::vector<float> shares;
    for (const auto& [side, count] :
         {std::pair(block.width, cells.width), std::pair(block.height, cells.height)}) {
        for (int cell = 0; cell < count; ++cell) {
            for (int i = 0; i < longest; ++i) {
                const double apart = std::abs((i + 0.5) * count / side - 0.5 - cell),
                             out = (i - side / 2.0) / sigma;
                shares.push_back(static_cast<float>(std::max(1 - apart, 0.0) * std::exp(-out * out / 2)));
            }
        }
    }
    return Image({shares.data(), Type::f32, {longest, cells.width + cells.height}}, device);
}

}  // namespace

HogLayout::HogLayout(const HogOptions& options, const Device& device)
    : window(options.window.value_or(Size(64, 128))),
      window_stride(options.window_stride.value_or(options.cell)),
      padding(0),
      options_(options),
      step_(std::gcd(window_stride.width, options.block_stride.width),
            std::gcd(window_stride.height, options.block_stride.height)),
      cells_(cells_in_a_block(options)),
      per_window_(times_in("block_stride", options.block_stride,
                           {window.width - options.block.width, window.height - options.block.height},
                           "win_size less block_size")),
      shares_(cell_shares(options.block, cells_, device)) {
    padding = {round_up(options.padding.width, step_.width), round_up(options.padding.height, step_.height)};
    per_window_ = {per_window_.width + 1, per_window_.height + 1};
}

int HogLayout::length() const {
    return per_window_.width * per_window_.height * cells_.width * cells_.height * options_.bins;
}

Size HogLayout::windows_in(Size picture) const {
    const int across = picture.width + 2 * padding.width - window.width,
              down = picture.height + 2 * padding.height - window.height;
    return across < 0 || down < 0 ? Size(0)
                                  : Size(across / window_stride.width + 1, down / window_stride.height + 1);
}

struct HogLayout::Blocks {
    Blocks(const HogLayout& layout, const Image& picture)
        : node(picture, {kernel_source("hog.cl")},
               fmt::format("CELLS_X={} CELLS_Y={} BINS={}", layout.cells_.width, layout.cells_.height,
                           layout.options_.bins)),
          windows(layout.windows_in(size_of_picture("src", picture))),
          apart(layout.options_.block_stride.width / layout.step_.width,
                layout.options_.block_stride.height / layout.step_.height),
          stride(layout.columns_apart(), layout.window_stride.height / layout.step_.height),
          size((windows.width - 1) * stride.width + (layout.per_window_.width - 1) * apart.width + 1,
               (windows.height - 1) * stride.height + (layout.per_window_.height - 1) * apart.height + 1),
          numbers(node.zeros(
              Type::f32,
              {size.width * layout.cells_.width * layout.cells_.height * layout.options_.bins + node.lanes,
               size.height})) {
        const HogOptions& options = layout.options_;
        // One more pixel gives the padding's own edge its true slopes.
        const int margin = layout.padding.width + layout.padding.height > 0 ? 1 : 0;
        const int across = layout.padding.width + margin, down = layout.padding.height + margin;
        const auto [dx, dy] = primitive::steepest_slope(
            margin > 0 ? cloom::copy_make_border(picture, down, down, across, across, Border::reflect101)
                       : picture,
            options.takes_roots);
        const auto [lengths, angles] = cloom::cart_to_polar(dx, dy);
        node.launch("describe_blocks", {size, 2 * options.block.width * options.block.height}, lengths,
                    angles, margin, options.block, layout.step_, size, layout.shares_,
                    options.bins / std::numbers::pi / (options.is_signed ? 2 : 1), numbers);
    }

    PlaneKernels node;
    /// As hog.cl names them.
    Size windows, apart, stride, size;
    Array numbers;
};

Image HogLayout::descriptors(const Image& picture) const {
    Blocks blocks(*this, picture);
    const int rows = blocks.windows.width * blocks.windows.height;
    const Array all = blocks.node.blank(Type::f32, {length(), rows});
    blocks.node.launch("gather_descriptors", {per_window_.width * per_window_.height, rows, 64},
                       blocks.numbers, blocks.size, per_window_, blocks.apart, blocks.windows, blocks.stride,
                       all);
    return blocks.node.finish(all);
}

Image HogLayout::scores(const Image& picture, const Image& weights) const {
    Blocks blocks(*this, picture);
    const Size size{(blocks.windows.width - 1) * blocks.stride.width + 1, blocks.windows.height};
    const Array all = blocks.node.planes(size, 1);
    blocks.node.launch("score_windows", blocks.node.in_lanes(size, length()), blocks.numbers, blocks.size,
                       per_window_, blocks.apart, blocks.windows, blocks.stride, weights,
                       weights.shape().width > length() ? 1 : 0, all);
    return blocks.node.finish(all);
}

}  // namespace cloom::vision
