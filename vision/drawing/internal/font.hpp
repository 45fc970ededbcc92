#pragma once

#include "drawing/internal/spans.hpp"

#include <memory>

namespace cloom::vision {

/// Text that is ready to draw. Its origin is the left end of its first baseline.
struct Lettering {
    struct Run {
        int y, first, last, cover;
    };

    /// A character's runs, which all of its uses share, and the origin of this use.
    struct Letter {
        std::shared_ptr<const std::vector<Run>> runs;
        int x, y;
    };

    std::vector<Letter> letters;
    /// How far the pen has moved, and how far the font's lines reach above and below their baselines.
    int width = 0, ascent = 0, descent = 0;

    void draw(Spans& spans, std::int64_t x, std::int64_t y) const {
        for (const Letter& letter : letters) {
            const std::int64_t left = x + letter.x, baseline = y + letter.y;
            for (const Run& run : *letter.runs)
                spans.add(baseline + run.y, left + run.first, left + run.last, run.cover);
        }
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
