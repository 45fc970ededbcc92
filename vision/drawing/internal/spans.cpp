#include "drawing/internal/spans.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ranges>

namespace cloom::vision {

Colour colour_of(const std::optional<ImageOrNumbers>& color) {
    std::vector<double> levels{0, 255, 0};
    if (color) {
        const auto* number = std::get_if<double>(&color->value);
        const auto* list = std::get_if<List>(&color->value);
        levels = number != nullptr ? std::vector{*number}
                 : list != nullptr ? list->numbers
                                   : std::vector<double>();
    }
    if ((levels.size() != 1 && levels.size() != 3) ||
        !std::ranges::all_of(levels, [](double level) { return level >= 0 && level <= 255; }))
        refuse_argument("color", "color must be one level, or red, green and blue, each from 0 to 255");
    int bytes = 0;
    for (std::size_t c = 0; c < 3; ++c)
        bytes |= static_cast<int>(std::lrint(levels[c % levels.size()])) << 8 * c;
    return {bytes, levels.size() == 1};
}

void Spans::add(std::int64_t y, std::int64_t first, std::int64_t last, int cover) {
    first = std::max<std::int64_t>(first, 0);
    last = std::min<std::int64_t>(last, size.width - 1);
    if (y < 0 || y >= size.height || first > last || cover == 0) return;
    if (spans_.size() == 1U << 25U) refuse("a drawing may have 2^25 runs of pixels");
    spans_.push_back(
        {static_cast<int>(y), {static_cast<int>(first), static_cast<int>(last), colour.bytes, cover}});
}

HostResults Spans::by_rows() const {
    std::vector<int> starts(size.height + 1);
    for (const Span& span : spans_) ++starts[span.y];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    HostResults results(2);
    // An array cannot be empty.
    results[0].resize((spans_.size() + 1) * sizeof(Span::run));
    for (const auto& [y, run] : spans_ | std::views::reverse)
        std::memcpy(&results[0][--starts[y] * sizeof run], run.data(), sizeof run);
    results[1] = bytes_of(starts);
    return results;
}

Image painted(const Image& src, Colour colour, const std::vector<Image>& lists,
              const std::function<void(Spans&, std::span<const ConstView>)>& draw) {
    const Size size = size_of_picture("src", src);
    const auto rasterise = [=](std::span<const ConstView> inputs) {
        Spans spans(size, colour);
        draw(spans, inputs);
        return spans.by_rows();
    };
    std::vector<Image> runs;
    if (lists.empty()) {
        const HostResults made = rasterise({});
        runs.emplace_back(ConstView{made[0].data(), Type::i32, {4, std::ssize(made[0]) / 16}}, src.device());
        runs.emplace_back(ConstView{made[1].data(), Type::i32, {size.height + 1}}, src.device());
    } else {
        const std::int64_t batch = format_of(lists.front()).shape.batch;
        runs = host_step("rasterise", lists,
                         {list_format(Type::i32, 4, batch), {Type::i32, {size.height + 1, 1, 1, batch}}},
                         rasterise);
    }
    const Image canvas =
        src.shape().channels == 1 && !colour.is_gray ? cloom::cvt_color(src, ColorConversion::gray2rgb) : src;
    const int lanes = is_on_a_cpu(src) ? 1 : 32;
    WholeKernel node(src, {kernel_source("paint.cl")},
                     fmt::format("CHANNELS={} LANES={}", canvas.shape().channels, lanes));
    const Array picture = node.copy_of(canvas);
    node.launch("paint_spans", work_groups(1, size.height, lanes, size.width / lanes), runs[0], runs[1],
                picture);
    return node.finish(picture);
}

}  // namespace cloom::vision
