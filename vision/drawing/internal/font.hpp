#pragma once

#include "drawing/internal/spans.hpp"

#include <memory>

namespace cloom::vision {

/// Text that is ready to draw. Its origin is the left end of its first baseline.
struct Lettering {
    struct Run {
        int y, first, last, cover;
    };

    std::vector<Run> runs;
    /// How far the pen has moved, and how far the font's lines reach above and below their baselines.
    int width = 0, ascent = 0, descent = 0;

    void draw(Spans& spans, std::int64_t x, std::int64_t y) const {
        for (const Run& run : runs) spans.add(y + run.y, x + run.first, x + run.last, run.cover);
    }
};

/// A font file at one size. Any thread may use it.
class Font {
public:
    /// With no path, it is DejaVu Sans. The last few stay open.
    static std::shared_ptr<const Font> open(std::optional<std::string_view> path, int size);

    Font() = default;
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    virtual ~Font() = default;

    /// Throws if the text is not UTF-8, or has a character that the font lacks.
    virtual Lettering set(std::string_view text) const = 0;
};

}  // namespace cloom::vision
