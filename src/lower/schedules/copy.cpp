// A CPU's schedule for a stage that only moves pixels. The operator's function runs just to learn where a
// pixel comes from. A few such probes find a run of pixels that lie side by side in the source too, and a
// vector loop copies it.
#include "lower/access/borders.hpp"
#include "lower/access/sampling.hpp"
#include "lower/operators/operators.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::schedules {
extern const plan::Schedule gather;
}

namespace cloom::lower::copy {
namespace {

/// A place has the slot of its sampler, or this for the constant outside, and then x and y.
constexpr int outside = -1;

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          anchor_(out.group.anchor),
          call_(out.graph.call(anchor_)),
          border_(out, anchor_),
          sampling_(out) {
        out.graph.for_inputs(anchor_, [&](int slot, int) { slots_.push_back(slot); });
    }

    void run() {
        define_operators(out_, {[&](int, int slot) { return probing_reader(slot); }, true});
        for (const int slot : slots_)
            sampling_.define_fetch(fetch_name(slot), source(slot), Access::in_a_run);
        out_.kernel("copy", [&] {
            out_.place_tile();
            arguments_ = sampling_.pack();
            const Expr x1 = code_.let("x1", min(out_.x0 + out_.tile, out_.width));
            code_.loop("y", {out_.y0, out_.y1}, [&](const Expr& y) {
                const Expr x = code_.var(Type::i32, "first", out_.x0);
                code_.repeat_while(x < x1, {}, [&] { code_.store(x, x + copy_run(x, y, x1)); });
            });
        });
    }

private:
    int source(int slot) const { return out_.graph.value_at(anchor_, slot); }
    std::string fetch_name(int slot) const { return out_.slot_name(anchor_, slot) + "_fetch"; }
    Expr width_of(int slot) const { return out_.argument(Binding::Kind::width, source(slot)); }
    Expr height_of(int slot) const { return out_.argument(Binding::Kind::height, source(slot)); }

    /// Its `at` reads nothing, and notes the place.
    Reader probing_reader(int slot) const {
        const Expr width = ir::int_variable("width"), height = ir::int_variable("height"),
                   place = variable(ir::pointer_to(Type::i32), "place");
        return {{width, height, ir::int_variable("inside"), place},
                [=, this](const Expr& w, const Expr& x, const Expr& y, int lanes) {
                    const Expr columns = w.member(width), rows = w.member(height), noted = w.member(place);
                    if (border_.is_constant()) {
                        // Two pixels on one side of the image have none of it between them.
                        const Expr is_outside = code_.let(ir::boolean(), "is_outside",
                                                          lies_outside(x, columns) || lies_outside(y, rows));
                        code_.store(noted[0], select(is_outside, outside, slot));
                        code_.store(noted[1], select(is_outside, select(x < 0, 0, 1), x));
                        code_.store(noted[2], select(is_outside, 0, y));
                    } else {
                        code_.store(noted[0], slot);
                        code_.store(noted[1], border_.source_of(x, columns));
                        code_.store(noted[2], border_.source_of(y, rows));
                    }
                    return Exprs(static_cast<std::size_t>(lanes), 0);
                }};
    }

    Expr probe(const char* name, const Expr& x, const Expr& y) const {
        Expr place = code_.array(Type::i32, name, 3, ir::list({0}));
        code_.scope([&] {
            Pixel pixel(out_, x, y);
            pixel.site.reader = [&](int slot, int) {
                return Exprs{width_of(slot), height_of(slot), 0, place};
            };
            pixel.compute(anchor_);
        });
        return place;
    }

    /// Copies the longest run that starts at x, and gives its length.
    Expr copy_run(const Expr& x, const Expr& y, const Expr& x1) const {
        const Expr from = probe("from", x, y), next = probe("next", min(x + 1, x1 - 1), y);
        const Expr step = code_.let("step", select(equal(from[0], outside), 0, next[1] - from[1]));
        // Under another border, a place can come again with others between.
        const bool may_stay = border_.is_constant() || call_.border() == Border::replicate;
        const Expr has_run = equal(step, 1) || (ir::truth(may_stay) && equal(step, 0)) ||
                             (ir::truth(slots_.size() == 1) && equal(step, -1));
        // The first guess is all that is left, and the others halve the lengths that are in doubt.
        Expr length = code_.var(Type::i32, "length", 1);
        const Expr most = code_.var(Type::i32, "most", select(has_run, x1 - x, 1)),
                   guess = code_.var(Type::i32, "guess", most);
        code_.repeat_while(length < most, {}, [&] {
            const Expr last = probe("last", x + guess - 1, y);
            code_.when(
                equal(last[0], from[0]) && equal(last[2], from[2]) &&
                    equal(last[1], from[1] + step * (guess - 1)),
                [&] { code_.store(length, guess); }, [&] { code_.store(most, guess - 1); });
            code_.store(guess, most - (most - length) / 2);
        });
        const Expr direction = code_.let("direction", select(length > 1, step, 0));
        for (const int slot : slots_) {
            for (int sign = 1; sign >= (slots_.size() == 1 ? -1 : 1); sign -= 2) {
                code_.when(equal(from[0], slot) && equal(direction, sign), [&] {
                    if (sign == 1 && out_.group.stages.size() == 1)
                        return copy_bytes(slot, from, x, y, length);
                    store_run(x, y, length, [&](const Expr& i, const Expr& samples) {
                        fetch(slot, from[1] + sign * i, from[2], samples);
                    });
                });
            }
        }
        code_.when(equal(direction, 0), [&] { repeat_pixel(from, x, y, length); });
        return length;
    }

    void fetch(int slot, const Expr& x, const Expr& y, const Expr& samples) const {
        code_.evaluate(ir::call({}, fetch_name(slot),
                                {arguments_, x, y, out_.image, width_of(slot), height_of(slot), samples}));
    }

    /// With no stage before or after the anchor, a run needs no taking apart into channels.
    void copy_bytes(int slot, const Expr& from, const Expr& x, const Expr& y, const Expr& length) const {
        const int bytes = pixel_bytes(out_.graph.values[result()].format);
        const Expr target = code_.let("target", pixel_address(out_, result(), x, y));
        code_.scope([&] {
            code_.let(out_.height->name, height_of(slot));
            const Expr start = code_.let("start", pixel_address(out_, source(slot), from[1], from[2]));
            code_.loop("i", {0, length * bytes}, [&](const Expr& i) { code_.store(target[i], start[i]); });
        });
    }

    void repeat_pixel(const Expr& from, const Expr& x, const Expr& y, const Expr& length) const {
        const int channels = out_.channels_of(result());
        const Expr same = code_.array(out_.type_of(result()), "same", channels,
                                      ir::list(Exprs(static_cast<std::size_t>(channels), border_.outside())));
        for (const int slot : slots_)
            code_.when(equal(from[0], slot), [&] { fetch(slot, from[1], from[2], same); });
        store_run(x, y, length, [&](const Expr&, const Expr& samples) {
            for (int c = 0; c < channels; ++c) code_.store(samples[c], same[c]);
        });
    }

    int result() const { return out_.graph.value_at(anchor_, call_.op->results.front()); }

    /// `fill(i, samples)` gives the run's ith pixel, on which the point stages after the anchor then run.
    void store_run(const Expr& x, const Expr& y, const Expr& length,
                   const std::function<void(const Expr&, const Expr&)>& fill) const {
        const int bytes = pixel_bytes(out_.graph.values[result()].format);
        code_.loop(
            "i", {0, length, 1, {ir::Hint::Kind::vectorize, bytes == 1 ? 32 : 16}}, [&](const Expr& i) {
                const Expr samples = code_.array(out_.type_of(result()), "moved", out_.channels_of(result()));
                fill(i, samples);
                Pixel pixel(out_, code_.let("x", x + i), y);
                pixel.take(result(), samples);
                for (const int stage : out_.group.stages) {
                    if (sampling_.is_sampled(stage)) continue;
                    if (stage != anchor_) pixel.compute(stage);
                    pixel.store(stage);
                }
            });
    }

    Writer& out_;
    ir::Builder& code_;
    int anchor_;
    const graph::Call& call_;
    BorderRule border_;
    Sampling sampling_;
    std::vector<int> slots_;
    Expr arguments_;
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
