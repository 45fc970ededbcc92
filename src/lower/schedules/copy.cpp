// A CPU's schedule for a stage that only moves pixels. A few probes find a run of pixels that lie side by
// side in the source too, and a vector loop copies it.
#include "lower/access/places.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::schedules {
extern const plan::Schedule gather;
}

namespace cloom::lower::copy {
namespace {

class Lowering {
public:
    explicit Lowering(Writer& out) : out_(out), code_(out.code), places_(out) {}

    void run() {
        out_.kernel("copy", [&] {
            out_.place_tile();
            places_.start();
            const Expr x1 = code_.let("x1", min(out_.x0 + out_.tile, out_.width));
            // The first runs of a row mostly end where those of the row above did, which spares their search.
            constexpr int remembered = 3;
            const Expr ends =
                code_.array(Type::i32, "ends", remembered + 1, ir::list(Exprs(remembered + 1, x1)));
            code_.loop("y", {out_.y0, out_.y1}, [&](const Expr& y) {
                const Expr x = code_.var(Type::i32, "first", out_.x0), nth = code_.var(Type::i32, "nth", 0);
                code_.repeat_while(x < x1, {}, [&] {
                    const Expr end = code_.let("end", select(ends[nth] > x, ends[nth], x1));
                    code_.store(x, x + copy_run(x, y, end));
                    code_.when(nth < remembered, [&] {
                        code_.store(ends[nth], x);
                        code_.store(nth, nth + 1);
                    });
                });
            });
        });
    }

private:
    /// Copies the longest run from x that ends by x1, and gives its length.
    Expr copy_run(const Expr& x, const Expr& y, const Expr& x1) const {
        const Expr from = places_.probe("from", x, y), next = places_.probe("next", min(x + 1, x1 - 1), y);
        const Expr step = code_.let("step", select(equal(from[0], Places::outside), 0, next[1] - from[1]));
        // Under another border, a place can come again with others between.
        const Border border = out_.graph.call(out_.group.anchor).border();
        const bool may_stay = border == Border::constant || border == Border::replicate;
        const Expr has_run = equal(step, 1) || (ir::truth(may_stay) && equal(step, 0)) ||
                             (ir::truth(places_.slots().size() == 1) && equal(step, -1));
        // The first guess is all that is left, and the others halve the lengths that are in doubt.
        Expr length = code_.var(Type::i32, "length", 1);
        const Expr most = code_.var(Type::i32, "most", select(has_run, x1 - x, 1)),
                   guess = code_.var(Type::i32, "guess", most);
        code_.repeat_while(length < most, {}, [&] {
            const Expr last = places_.probe("last", x + guess - 1, y);
            code_.when(
                Places::lies_after(last, from, step * (guess - 1)), [&] { code_.store(length, guess); },
                [&] { code_.store(most, guess - 1); });
            code_.store(guess, most - (most - length) / 2);
        });
        const Expr direction = code_.let("direction", select(length > 1, step, 0));
        for (const int slot : places_.slots()) {
            for (int sign = 1; sign >= (places_.slots().size() == 1 ? -1 : 1); sign -= 2) {
                code_.when(equal(from[0], slot) && equal(direction, sign), [&] {
                    if (sign == 1 && out_.group.stages.size() == 1)
                        return copy_bytes(slot, from, x, y, length);
                    store_run(x, y, length, [&](const Expr& i, const Expr& samples) {
                        places_.fetch(slot, from[1] + sign * i, from[2], samples);
                    });
                });
            }
        }
        code_.when(equal(direction, 0), [&] { repeat_pixel(from, x, y, length); });
        return length;
    }

    /// With no stage before or after the anchor, a run needs no taking apart into channels.
    void copy_bytes(int slot, const Expr& from, const Expr& x, const Expr& y, const Expr& length) const {
        const int bytes = pixel_bytes(out_.graph.values[places_.result()].format);
        const Expr target = code_.let("target", pixel_address(out_, places_.result(), x, y));
        places_.in_source(slot, [&] {
            const Expr start =
                code_.let("start", pixel_address(out_, places_.source(slot), from[1], from[2]));
            const Expr count = code_.let("count", length * bytes);
            const auto copy = [&](const Expr& i) { code_.store(target[i], start[i]); };
            // The last block overlaps the one before it, since LLVM would leave a long remainder to a scalar
            // loop.
            constexpr int block = 64;
            code_.when(
                count < block, [&] { code_.loop("i", {0, count}, copy); },
                [&] {
                    code_.loop("next", {0, count, block}, [&](const Expr& next) {
                        const Expr at = code_.let("at", min(next, count - block));
                        code_.loop("i", {0, block, 1, {ir::Hint::Kind::vectorize, block}},
                                   [&](const Expr& i) { copy(at + i); });
                    });
                });
        });
    }

    void repeat_pixel(const Expr& from, const Expr& x, const Expr& y, const Expr& length) const {
        const int channels = out_.channels_of(places_.result());
        const Expr same = places_.pixel_at(from);
        store_run(x, y, length, [&](const Expr&, const Expr& samples) {
            for (int c = 0; c < channels; ++c) code_.store(samples[c], same[c]);
        });
    }

    /// `fill(i, samples)` gives the run's ith pixel, on which the point stages after the anchor then run.
    void store_run(const Expr& x, const Expr& y, const Expr& length,
                   const std::function<void(const Expr&, const Expr&)>& fill) const {
        const int bytes = pixel_bytes(out_.graph.values[places_.result()].format);
        code_.loop(
            "i", {0, length, 1, {ir::Hint::Kind::vectorize, bytes == 1 ? 32 : 16}}, [&](const Expr& i) {
                const Expr samples =
                    code_.array(out_.type_of(places_.result()), "moved", out_.channels_of(places_.result()));
                fill(i, samples);
                Pixel pixel(out_, code_.let("x", x + i), y);
                pixel.take(places_.result(), samples);
                for (const int stage : out_.group.stages) {
                    if (places_.sampling().is_sampled(stage)) continue;
                    if (stage != out_.group.anchor) pixel.compute(stage);
                    pixel.store(stage);
                }
            });
    }

    Writer& out_;
    ir::Builder& code_;
    Places places_;
};

/// An OpenCL image has no runs in memory, so a group with one is a gather.
void lower(Writer& out) {
    const bool has_texture =
        std::ranges::any_of(out.group.stages, [&](int stage) { return out.graph.has_texture(stage); });
    has_texture ? schedules::gather.lower(out) : Lowering(out).run();
}

}  // namespace
}  // namespace cloom::lower::copy

namespace cloom::schedules {

// It fuses and is cut into tiles as a gather is.
extern const plan::Schedule copy{
    .name = "copy",
    .accepts =
        [](const graph::Call& call, const DeviceLimits&, const plan::Options& options) {
            return options.serial && !options.check && call.moves_pixels();
        },
    .obstacle_after = [](const plan::Fusion& fusion) { return gather.obstacle_after(fusion); },
    .obstacle_before = [](const plan::Fusion& fusion) { return gather.obstacle_before(fusion); },
    .choose_tile = [](plan::Group& group, const graph::Graph& graph,
                      const DeviceLimits& limits) { gather.choose_tile(group, graph, limits); },
    .launches = [](const plan::Grid& grid) { return gather.launches(grid); },
    .lower = lower::copy::lower};

}  // namespace cloom::schedules
