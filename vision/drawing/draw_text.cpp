#include "detail/calls.hpp"
#include "drawing/internal/font.hpp"

namespace cloom::composite {

/// The picture with text on it. The text is UTF-8, and runs from left to right. It may have several lines.
/// Unlike OpenCV's, the letters are those that FreeType draws.
/// @opencv putText
/// @types T = u8
/// @channels 1 3 4
/// @param text  What to write.
/// @param org  The x and y of the left end of the first line's baseline.
/// @input color default=auto  Red, green and blue, or one level, which keeps a gray picture gray; green unless you say.
/// @param size default=16 range=1..4096  The font's size, in pixels.
/// @param font default=auto  The path of a TrueType or OpenType file; DejaVu Sans unless you say.
OP Image draw_text(const Image& src, std::string_view text, Size org,
                   const std::optional<ImageOrNumbers>& color, int size,
                   std::optional<std::string_view> font) {
    // The file may change.
    if (font) forget_call();
    const Lettering lettering = Font::open(font, size)->set(text);
    return painted(src, colour_of(color), {}, [&](Spans& spans, std::span<const ConstView>) {
        lettering.draw(spans, org.width, org.height);
    });
}

}  // namespace cloom::composite
