// The schedule for GPUs. A work-item walks down a few columns, and keeps the last rows of every value in
// registers. Each turn of the loop shifts them up and computes one new row of each.
#include "base/samples.hpp"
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
        if (has_windows()) code_.verbatim(fixed_source("patch.cl"));
        write_operators(out_, [&](int stage, int slot) { return reader(out_.graph.value_at(stage, slot)); });
        out_.open_kernel("patch");
        out_.write_tile(
            has_windows() ? fmt::format("place_patch(item, items, width, {}, rows)", group.reach().x) : "");
        for (const Step& step : group.steps) {
            for_written(step, [&](int value) {
                code_.line("{} {}[{}] = {{0}};", held_type(value), out_.value_name(value),
                           region(value).depth * samples(value));
            });
            if (step.kind != Step::Kind::load) continue;
            declare_run(out_, step.subject, step.reach.x);
            if (lead > 0) fetch(step, plus("y0", -step.reach.y));
        }
        if (group.rows_at_once > 1) code_.line("#pragma unroll {}", group.rows_at_once);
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
    bool has_windows() const { return out_.group.reach() != graph::Reach(); }

    /// A GPU's registers have 32 bits. Narrower variables are packed, moved and masked on every turn.
    bool is_widened(int value) const {
        return has_windows() && size_of(register_of(out_.type_of(value))) < 4;
    }
    std::string_view held_type(int value) const { return is_widened(value) ? "int" : out_.c_type(value); }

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
        const Type type = out_.type_of(value);
        Reader reader{fmt::format("const {}* centre;", held_type(value)), {}, {}};
        reader.preamble.push_back(fmt::format("const {}* pixel = w.centre + y * {} + x * {};",
                                              held_type(value), samples(value), out_.channels_of(value)));
        reader.sample = [](int lane) { return fmt::format("pixel[{}]", lane); };
        if (is_widened(value) && lowest_of(type) == 0) {
            reader.sample = [type](int lane) {
                return fmt::format("at_most(pixel[{}], {})", lane, highest_of(type));
            };
        }
        return reader;
    }

    void fetch(const Step& step, const std::string& row) {
        fetch_run(out_, step.subject, fmt::format("clamp({}, 0, height - 1)", row), step.reach.x);
    }

    /// A patch of several rows asks for the next row before it works on this one.
    void load(const Step& step) {
        const bool looks_ahead = out_.group.reach().y > 0;
        if (!looks_ahead) fetch_run(out_, step.subject, "y", step.reach.x);
        unpack_run(out_, step.subject, step.reach.x,
                   fmt::format("({})", plus(out_.value_name(step.subject), start_in(step.subject, step))));
        if (looks_ahead) fetch(step, plus("y", step.reach.y + 1));
    }

    void write_step(const Step& step) {
        for_written(step, [&](int value) {
            if (region(value).depth == 1) return;
            code_.line("UNROLL for (int i = 0; i < {0}; ++i) {1}[i] = {1}[i + {2}];",
                       (region(value).depth - 1) * samples(value), out_.value_name(value), samples(value));
        });
        if (step.kind == Step::Kind::compute) return compute(step);
        if (step.kind == Step::Kind::load) return load(step);
        code_.open("");
        store_run(out_, step.subject, "y", out_.value_name(step.subject), start_in(step.subject, step));
        code_.close();
    }

    /// Whatever was computed outside the image is replaced just before a window reads it, so that two windows
    /// on one value can have different borders.
    void mend(const Step& step, int slot, int value) {
        const graph::Reach radius = out_.graph.call(step.subject).operands[slot].radius;
        if (radius == graph::Reach()) return;
        const int reach = region(value).reach.x;
        const std::string window =
            fmt::format("{}, ({}), {}", held_type(value),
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
