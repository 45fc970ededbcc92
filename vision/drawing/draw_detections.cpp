#include "base/files.hpp"
#include "base/text.hpp"
#include "detail/calls.hpp"
#include "drawing/internal/font.hpp"
#include "drawing/internal/pen.hpp"

#include <algorithm>

namespace cloom::composite {
namespace {

/// Hues a golden angle apart stay distinct for many classes. They are light, so that black text reads on
/// them.
Colour colour_of_class(double index) {
    const double sixths = 6 * std::fmod(index * 0.381966 + 1.0 / 3, 1);
    int bytes = 0;
    for (int c = 0; c < 3; ++c) {
        const double share = std::clamp(std::abs(std::fmod(sixths + 6 - 2 * c, 6) - 3) - 1, 0.0, 1.0);
        bytes |= static_cast<int>(std::lrint(80 + 175 * share)) << 8 * c;
    }
    return {bytes};
}

struct Labeller {
    Pen pen;
    /// Empty for boxes alone.
    std::shared_ptr<const Font> font;
    std::vector<std::string> names;

    void draw(Spans& spans, const ConstView& rows, std::int64_t row) const {
        const auto number = [&](int column) { return number_at(rows, row, column); };
        const double index = number(5), classes = names.empty() ? 1 << 24 : static_cast<double>(names.size());
        if (const bool is_class = index >= 0 && index < classes && index == std::floor(index); !is_class)
            refuse("a class must be a whole number from 0 to {}, but one is {}", classes - 1, index);
        const Point corner{number(0), number(1)};
        spans.colour = colour_of_class(index);
        pen.rectangle(spans, corner, {number(2), number(3)});
        if (!font || !corner.is_finite()) return;
        const Lettering text = font->set(fmt::format(
            "{} {:.2f}", names.empty() ? fmt::to_string(index) : names[static_cast<std::size_t>(index)],
            number(4)));
        // The label stands on the box, but stays inside the picture.
        const int margin = 2, width = text.width + 2 * margin, height = text.ascent + text.descent;
        const auto inside = [](double place, int room) {
            return std::llrint(std::clamp<double>(place, 0, std::max(room, 0)));
        };
        const std::int64_t left = inside(corner.x, spans.size.width - width),
                           top = inside(corner.y - height, spans.size.height - height);
        for (int y = 0; y < height; ++y) spans.add(top + y, left, left + width - 1);
        spans.colour = {0};
        text.draw(spans, left + margin, top + text.ascent);
    }
};

}  // namespace

/// The picture in colour, with a box and a label for each detection. Each class has its own colour, and the
/// first detection lies on top.
/// @types T = u8
/// @channels 1 3 4
/// @table detections  Rows of x1, y1, x2, y2, score and class, as nms_detections gives them.
/// @param labels default=auto  The path of a file with a class's name on each line. Without names, a label has the class's number.
/// @param names default=auto  In place of a file, the names themselves, a line for each. Python takes a list.
/// @param thickness default=2 range=1..32767  Of the boxes' lines.
/// @param size default=14 range=0..4096  The font's size, in pixels; 0 draws no labels.
/// @param font default=auto  The path of a TrueType or OpenType file; DejaVu Sans unless you say.
OP Image draw_detections(const Image& src, const ImageOrNumbers& detections,
                         std::optional<std::string_view> labels, std::optional<std::string_view> names,
                         int thickness, int size, std::optional<std::string_view> font) {
    if (labels && names) refuse_argument("names", "give labels or names, but not both");
    // The files may change.
    if (labels || font) forget_call();
    const Labeller labeller{
        {thickness, false},
        size > 0 ? Font::open(font, size) : nullptr,
        labels ? read_lines(std::u8string(labels->begin(), labels->end())) : lines_of(names.value_or(""))};
    return painted(src, {0}, {list_per_image("detections", as_list(detections, src), 6, src.shape().batch)},
                   [=](Spans& spans, std::span<const ConstView> inputs) {
                       for (std::int64_t row = inputs[0].shape.height; row-- > 0;)
                           labeller.draw(spans, inputs[0], row);
                   });
}

}  // namespace cloom::composite
