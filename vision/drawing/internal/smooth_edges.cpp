#include "drawing/internal/pen.hpp"

#include <algorithm>

namespace cloom::vision {
namespace {

/// The union of some pieces. It is exact along 16 lines through each row of pixels.
class Coverage {
public:
    explicit Coverage(Spans& spans) : spans_(spans), lines_(std::int64_t{spans.size.height} * density) {}

    void add_inside(const std::vector<Points>& paths) {
        for_inner_stretches(paths, origin, density, lines_,
                            [&](std::int64_t line, double from, double to) { add(line, from, to); });
    }

    void add_ring(Point centre, double inner, double outer) {
        for (auto line = std::max<std::int64_t>(std::llrint((centre.y - outer - origin) * density), 0);
             line < lines_; ++line) {
            const double dy = origin + static_cast<double>(line) / density - centre.y;
            if (dy > outer) break;
            const auto half = [&](double radius) {
                return radius > std::abs(dy) ? std::sqrt(radius * radius - dy * dy) : 0;
            };
            add(line, centre.x - half(outer), centre.x - half(inner));
            add(line, centre.x + half(inner), centre.x + half(outer));
        }
    }

    void finish() {
        if (!std::ranges::is_sorted(stretches_)) std::ranges::sort(stretches_);
        for (auto next = stretches_.begin(); next != stretches_.end();) {
            const std::int64_t row = next->line / density;
            while (next != stretches_.end() && next->line / density == row) {
                Stretch whole = *next++;
                for (; next != stretches_.end() && next->line == whole.line && next->from <= whole.to; ++next)
                    whole.to = std::max(whole.to, next->to);
                add_edge(whole.from, 1);
                add_edge(whole.to, -1);
            }
            finish_row(row);
        }
    }

private:
    static constexpr int density = 16;
    static constexpr double origin = 0.5 / density - 0.5;

    /// Here a pixel reaches from its x to x + 1.
    struct Stretch {
        std::int64_t line;
        double from, to;

        auto operator<=>(const Stretch&) const = default;
    };

    void add(std::int64_t line, double from, double to) {
        from = std::max(from + 0.5, 0.0);
        to = std::min<double>(to + 0.5, spans_.size.width);
        if (stretches_.size() == 1U << 25U) refuse("a drawing may have 2^25 runs of pixels");
        if (from < to) stretches_.push_back({line, from, to});
    }

    void add_edge(double x, double sign) {
        const auto pixel = static_cast<int>(x);
        change(pixel, sign * (pixel + 1 - x));
        change(pixel + 1, sign * (x - pixel));
    }

    /// The lines of a row cross an edge at nearly the same pixels, so those are likely among the last few.
    void change(int pixel, double lines) {
        const auto recent = std::span(changes_).last(std::min<std::size_t>(changes_.size(), 16));
        const auto known = std::ranges::find(recent, pixel, &std::pair<int, double>::first);
        if (known != recent.end())
            known->second += lines;
        else
            changes_.emplace_back(pixel, lines);
    }

    void finish_row(std::int64_t row) {
        std::ranges::sort(changes_);
        double lines = 0;
        for (std::size_t i = 0; i + 1 < changes_.size(); ++i) {
            lines += changes_[i].second;
            spans_.add(row, changes_[i].first, changes_[i + 1].first - 1,
                       static_cast<int>(std::lrint(lines * 255 / density)));
        }
        changes_.clear();
    }

    Spans& spans_;
    std::int64_t lines_;
    std::vector<Stretch> stretches_;
    /// By how many lines a pixel of this row is covered more than the one before it.
    std::vector<std::pair<int, double>> changes_;
};

}  // namespace

void draw_smooth_paths(Spans& spans, const std::vector<Points>& paths, bool is_closed, int thickness) {
    const double reach = std::abs(thickness) / 2.0;
    Coverage coverage(spans);
    for_sides(paths, is_closed, [&](Point from, Point to) {
        const std::array band = band_along(from, to, reach);
        coverage.add_inside({Points(band.begin(), band.end())});
        coverage.add_ring(to, 0, reach);
    });
    for (const Points& path : paths) {
        if (!is_closed && !path.empty()) coverage.add_ring(path.front(), 0, reach);
    }
    if (thickness < 0) coverage.add_inside(paths);
    coverage.finish();
}

void draw_smooth_circle(Spans& spans, Point centre, double radius, int thickness) {
    const double reach = std::abs(thickness) / 2.0;
    Coverage coverage(spans);
    coverage.add_ring(centre, thickness < 0 ? 0 : radius - reach, radius + reach);
    coverage.finish();
}

}  // namespace cloom::vision
