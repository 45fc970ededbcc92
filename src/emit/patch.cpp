// The schedule for GPUs. A work-item walks down a few columns, and keeps the last rows of every value in
// registers. Each turn of the loop shifts them up and computes one new row of each.
#include "emit/memory.hpp"
#include "emit/schedules.hpp"
#include "emit/stages.hpp"

namespace cloom::emit {
namespace {

using plan::Region;
using plan::Step;

class Patch {
public:
    explicit Patch(Writer& out) : out_(out), code_(out.code) {}

    void run() {
        const plan::Group& group = out_.group;
        const int lead = group.reach().y;
        write_operators(out_, [&](int stage, int slot) { return reader(out_.graph.value_at(stage, slot)); });
        if (group.reach() != graph::Reach()) {
            code_.blank();
            code_.verbatim(fixed_source("patch.cl"));
        }
        out_.open_kernel("patch");
        out_.write_tile();
        for (const Step& step : group.steps) {
            for_written(step, [&](int value) {
                code_.line("{} {}[{}] = {{0}};", out_.c_type(value), out_.value_name(value),
                           region(value).depth * samples(value));
            });
        }
        code_.open("for (int y = {}; y < y1; ++y)", plus("y0", -2 * lead));
        int started = lead;
        for (const Step& step : group.steps) {
            if (step.reach.y < started) code_.line("if (y < {}) continue;", plus("y0", -2 * step.reach.y));
            started = step.reach.y;
            write_step(step);
        }
        code_.close();
        code_.close();
    }

private:
    const Region& region(int value) const { return out_.group.regions.at(value); }
    int columns(const graph::Reach& reach) const { return out_.group.tile_width + 2 * reach.x; }
    int samples(int value) const { return columns(region(value).reach) * out_.channels_of(value); }

    /// The row of the value that a step works on, and the index of the step's first sample.
    int row_in(int value, const Step& step) const {
        return region(value).depth - 1 - (region(value).reach.y - step.reach.y);
    }
    int start_in(int value, const Step& step) const {
        return row_in(value, step) * samples(value) +
               (region(value).reach.x - step.reach.x) * out_.channels_of(value);
    }

    template <class Visit>
    void for_written(const Step& step, const Visit& visit) const {
        if (step.kind == Step::Kind::load) visit(step.subject);
        if (step.kind == Step::Kind::compute)
            out_.graph.for_results(step.subject, [&](int, int value) { visit(value); });
    }

    Reader reader(int value) const {
        return {fmt::format("const {}* centre;", out_.c_type(value)), {}, [this, value](int lane) {
                    return fmt::format(
                        "w.centre[{}]",
                        plus(fmt::format("y * {} + x * {}", samples(value), out_.channels_of(value)), lane));
                }};
    }

    void write_step(const Step& step) {
        for_written(step, [&](int value) {
            if (region(value).depth == 1) return;
            code_.line("UNROLL for (int i = 0; i < {0}; ++i) {1}[i] = {1}[i + {2}];",
                       (region(value).depth - 1) * samples(value), out_.value_name(value), samples(value));
        });
        if (step.kind == Step::Kind::compute) return compute(step);
        const std::string name = out_.value_name(step.subject);
        code_.open("");
        if (step.kind == Step::Kind::load) {
            const std::string row =
                step.reach.y == 0 ? "y" : fmt::format("clamp(y + {}, 0, height - 1)", step.reach.y);
            load_run(out_, step.subject, row, step.reach.x,
                     fmt::format("({})", plus(name, start_in(step.subject, step))));
        } else {
            store_run(out_, step.subject, "y", name, start_in(step.subject, step));
        }
        code_.close();
    }

    /// Whatever was computed outside the image is replaced just before a window reads it, so that two windows
    /// on one value can have different borders.
    void mend(const Step& step, int slot, int value) {
        const graph::Reach radius = out_.graph.call(step.subject).operands[slot].radius;
        if (radius == graph::Reach()) return;
        const int reach = region(value).reach.x;
        const std::string window =
            fmt::format("{}, ({}), {}", out_.c_type(value),
                        plus(out_.value_name(value), (row_in(value, step) - radius.y) * samples(value)),
                        2 * radius.y + 1);
        const std::string border =
            fmt::format("{}, {}", out_.border_function(step.subject), out_.outside_sample(step.subject));
        if (radius.x > 0) {
            code_.line("if (x0 < {0} || x0 + TILE + {0} > width)", reach);
            code_.line("    MEND_COLUMNS({}, {}, {}, x0 - {}, {}, {})", window, columns(region(value).reach),
                       out_.channels_of(value), reach, radius.x, border);
        }
        if (radius.y > 0) {
            const std::string first = plus("y", step.reach.y - radius.y);
            code_.line("if ({} < 0 || y + {} >= height)", first, step.reach.y + radius.y);
            code_.line("    MEND_ROWS({}, {}, {}, {})", window, samples(value), first, border);
        }
    }

    void compute(const Step& step) {
        const int stage = step.subject;
        out_.graph.for_inputs(stage, [&](int slot, int value) { mend(step, slot, value); });
        Site site;
        site.x = plus("x0 + i", -step.reach.x);
        site.y = plus("y", step.reach.y);
        site.sample = [&](int value, int channel) {
            const int channels = out_.channels_of(value);
            return fmt::format(
                "{}[{}]", out_.value_name(value),
                plus(channels == 1 ? "i" : fmt::format("i * {}", channels), start_in(value, step) + channel));
        };
        site.reader = [&](int slot, int channel) {
            return "&" + site.sample(out_.graph.value_at(stage, slot), channel);
        };
        code_.open("UNROLL for (int i = 0; i < {}; ++i)", columns(step.reach));
        write_call(out_, stage, site);
        code_.close();
    }

    Writer& out_;
    Code& code_;
};

}  // namespace

void write_patch(Writer& out) {
    Patch(out).run();
}

}  // namespace cloom::emit
