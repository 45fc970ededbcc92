// A GPU's schedule for a stage that only moves pixels, on a large picture. A work-item makes a short run of
// pixels. If they lie side by side in the source too, it loads them in whole words, wherever they start.
#include "lower/access/places.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::schedules {
extern const plan::Schedule gather, gather_in_runs;
}

namespace cloom::lower::copy_words {
namespace {

/// A gather already moves wider samples as fast as memory allows.
bool accepts(const graph::Call& call, const DeviceLimits& limits, const plan::Options& options) {
    return !options.serial && !options.check && limits.tuning.gather_width > 1 && call.moves_pixels() &&
           size_of(call.operands[call.first_image()].format.type) < 4;
}

/// If not, the group runs as a gather.
bool moves_words(const plan::Group& group, const graph::Graph& graph) {
    const auto has_words = [&](int value) {
        return graph.values[value].aligned && !graph.values[value].is_texture();
    };
    return std::ranges::all_of(group.inputs, has_words) && std::ranges::all_of(group.outputs, has_words) &&
           std::ranges::none_of(group.stages, [&](int stage) { return graph.call(stage).planar; });
}

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    if (!moves_words(group, graph)) {
        const bool has_runs = schedules::gather_in_runs.accepts(graph.call(group.anchor), limits, {});
        return (has_runs ? schedules::gather_in_runs : schedules::gather).choose_tile(group, graph, limits);
    }
    int widest = 1;
    for (const auto* values : {&group.inputs, &group.outputs}) {
        for (const int value : *values) widest = std::max(widest, pixel_bytes(graph.values[value].format));
    }
    group.tile_width = width_for_pixels_of(widest);
}

/// On an H200, work-items of two rows are a sixth faster than those of one for gray bytes, and slower for
/// RGB.
plan::Launches launches(const plan::Grid& grid) {
    if (!moves_words(grid.group, grid.graph)) return schedules::gather.launches(grid);
    return grid.in_tiles(grid.group.tile_width == width_for_pixels_of(1) ? 2 : 1);
}

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          places_(out),
          length_(out.group.tile_width),
          channels_(out.channels_of(places_.result())) {}

    void run() {
        out_.kernel("copy", [&] {
            out_.place_tile();
            places_.start();
            code_.loop("y", {out_.y0, out_.y1, 1, ir::not_unrolled}, [&](const Expr& y) {
                PixelRun run(out_, out_.x0, y, length_);
                run.take(places_.result(), move(y));
                for (const int stage : out_.group.stages) {
                    if (stage != out_.group.anchor && !places_.sampling().is_sampled(stage))
                        run.compute(stage);
                }
                run.store();
            });
        });
    }

private:
    /// The run's samples. Past the end of the row, its last pixel comes again.
    Expr move(const Expr& y) const {
        Expr moved = code_.array(out_.type_of(places_.result()), "moved", length_ * channels_);
        const auto probe = [&](const char* name, const Expr& i) {
            return places_.probe(name, min(out_.x0 + i, out_.width - 1), y);
        };
        const Expr from = probe("from", 0), next = probe("next", 1), last = probe("last", length_ - 1);
        const Expr is_done = code_.var(Type::i32, "is_done", 0);
        for (const int slot : places_.slots()) {
            for (const int step : {1, -1}) {
                if (step < 0 && places_.slots().size() > 1) continue;
                const Expr is_run = equal(from[0], slot) && Places::lies_after(next, from, step) &&
                                    Places::lies_after(last, from, step * (length_ - 1));
                code_.when(is_run, [&] {
                    load_run(slot, step > 0 ? from : last, step < 0, moved);
                    code_.store(is_done, 1);
                });
            }
        }
        code_.when(equal(is_done, 0), [&] {
            code_.unrolled("i", length_, [&](const Expr& i) {
                const Expr pixel = places_.pixel_at(probe("place", i));
                for (int c = 0; c < channels_; ++c) code_.store(moved[i * channels_ + c], pixel[c]);
            });
        });
        return moved;
    }

    void load_run(int slot, const Expr& start, bool is_mirrored, const Expr& moved) const {
        places_.in_source(slot, [&] {
            PixelRun run(out_, start[1], start[2], length_, PixelRun::Start::anywhere);
            for (const int stage : places_.sampling().stages_behind(places_.source(slot))) run.compute(stage);
            const Expr loaded = run.load(places_.source(slot));
            code_.unrolled("i", length_, [&](const Expr& i) {
                const Expr column = is_mirrored ? length_ - 1 - i : i;
                for (int c = 0; c < channels_; ++c)
                    code_.store(moved[i * channels_ + c], loaded[column * channels_ + c]);
            });
        });
    }

    Writer& out_;
    ir::Builder& code_;
    Places places_;
    int length_, channels_;
};

void lower(Writer& out) {
    moves_words(out.group, out.graph) ? Lowering(out).run() : schedules::gather.lower(out);
}

}  // namespace
}  // namespace cloom::lower::copy_words

namespace cloom::schedules {

// It fuses as a gather does.
extern const plan::Schedule copy_words{
    .name = "copy",
    .accepts = lower::copy_words::accepts,
    .suits_size = [](const Shape& domain,
                     const DeviceLimits& limits) { return gather_in_runs.suits_size(domain, limits); },
    .obstacle_after = [](const plan::Fusion& fusion) { return gather.obstacle_after(fusion); },
    .obstacle_before = [](const plan::Fusion& fusion) { return gather.obstacle_before(fusion); },
    .choose_tile = lower::copy_words::choose_tile,
    .launches = lower::copy_words::launches,
    .lower = lower::copy_words::lower};

}  // namespace cloom::schedules
