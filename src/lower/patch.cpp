// The schedule for GPUs. A work-item walks down a few columns, and keeps the last rows of every value in
// registers. Each turn of the loop shifts them up and computes one new row of each.
#include "base/samples.hpp"
#include "lower/memory.hpp"
#include "lower/pairs.hpp"
#include "lower/schedules.hpp"
#include "lower/stages.hpp"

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
        const bool has_pairs = std::ranges::any_of(group.steps, &Step::paired);
        if (has_windows() || has_pairs) code_.verbatim(fixed_source("patch.cl"));
        if (has_pairs) {
            code_.line("#define NVIDIA_GENERATION {}", out_.limits.nvidia_generation);
            code_.verbatim(fixed_source("pairs.cl"));
        }
        write_operators(out_, [&](int stage, int slot) { return reader(out_.graph.value_at(stage, slot)); });
        out_.open_kernel("patch");
        out_.write_tile(
            has_windows() ? fmt::format("place_patch(item, items, width, {}, rows)", group.reach().x) : "");
        for (const Step& step : group.steps) {
            for_written(step, [&](int value) {
                code_.line("{} {}[{}] = {{0}};", ring_type(value), out_.value_name(value),
                           region(value).depth * registers(value));
            });
            if (step.kind != Step::Kind::load) continue;
            declare_run(out_, step.subject, step.reach.x);
            if (lead == 0) continue;
            fetch(step, plus("y0", -step.reach.y));
            for (int k = 1; k <= rows_ahead(); ++k) announce(step, plus("y0", k - step.reach.y));
        }
        code_.line("int y = {};", plus("y0", -2 * lead));
        // Mending and warming up branch, and each branch makes the compiler move the rows between registers.
        const int turn = group.rows_at_once;
        if (turn > 0) {
            code_.line("const bool is_inner = x0 >= {0} && x0 + TILE + {0} <= width && y1 + {1} <= height;",
                       group.reach().x, lead);
            code_.line("const int calm = is_inner ? y1 - max(y1 - max(y0, {0}), 0) / {1} * {1} : y1;", lead,
                       turn);
        }
        code_.open("_Pragma(\"unroll 1\") for (; y < {}; ++y)", turn > 0 ? "calm" : "y1");
        int started = lead;
        for (const Step& step : group.steps) {
            if (step.reach.y < started) code_.line("if (y < {}) continue;", plus("y0", -2 * step.reach.y));
            started = step.reach.y;
            write_step(step);
        }
        code_.close();
        if (turn > 0) {
            is_calm_ = true;
            code_.open("_Pragma(\"unroll 1\") while (y < y1)");
            code_.open("UNROLL for (int row = 0; row < {}; ++row, ++y)", turn);
            for (const Step& step : group.steps) write_step(step);
            code_.close();
            code_.close();
        }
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

    /// The same in a row of pairs.
    int pairs(int value, const graph::Reach& reach) const {
        return (out_.group.tile_width / 2 + 2 * reach.x) * out_.channels_of(value);
    }
    int apart(int value) const { return out_.group.tile_width / 2 * out_.channels_of(value); }
    int registers(int value) const {
        return region(value).paired ? pairs(value, region(value).reach) : samples(value);
    }
    std::string_view ring_type(int value) const { return region(value).paired ? "uint" : held_type(value); }
    int rows_ahead() const { return out_.limits.tuning.rows_ahead; }

    /// The row of the value that a step works on, and the index of the step's first sample.
    int row_in(int value, const Step& step) const {
        return region(value).depth - 1 - (region(value).reach.y - step.reach.y);
    }
    int start_in(int value, const Step& step) const {
        return row_in(value, step) * registers(value) +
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
        fetch_run(out_, step.subject, fmt::format("clamp({}, 0, height - 1)", row), step.reach.x, is_calm_);
    }

    void announce(const Step& step, const std::string& row) {
        if (out_.graph.values[step.subject].is_texture()) return;
        code_.line("look_ahead({});",
                   run_address(out_, step.subject, fmt::format("clamp({}, 0, height - 1)", row)));
    }

    std::string start(int value, const Step& step) const {
        return fmt::format("({})", plus(out_.value_name(value), start_in(value, step)));
    }

    void to_singles(int value, const graph::Reach& reach, std::string_view paired, std::string_view singles) {
        code_.line("UNROLL for (int i = 0; i < {}; ++i) {}[i] = sample_of({}, i, {}, {});",
                   columns(reach) * out_.channels_of(value), singles, paired, pairs(value, reach),
                   apart(value));
    }

    void to_pairs(int value, const graph::Reach& reach, std::string_view singles, std::string_view paired) {
        code_.line("UNROLL for (int i = 0; i < {0}; ++i) {1}[i] = pair_of({2}[i], {2}[i + {3}]);",
                   pairs(value, reach), paired, singles, apart(value));
    }

    /// Where a step finds, or puts, its row of a value as single samples.
    std::string singles(int value, const Step& step) const {
        return region(value).paired ? out_.value_name(value) + "_singles" : start(value, step);
    }

    void declare_singles(int value, const Step& step, bool is_read) {
        if (!region(value).paired) return;
        code_.line("int {}[{}];", singles(value, step), columns(step.reach) * out_.channels_of(value));
        if (is_read) to_singles(value, step.reach, start(value, step), singles(value, step));
    }

    void keep_singles(int value, const Step& step) {
        if (region(value).paired) to_pairs(value, step.reach, singles(value, step), start(value, step));
    }

    /// A patch of several rows asks for the next row before it works on this one.
    void load(const Step& step) {
        const int value = step.subject;
        const bool looks_ahead = out_.group.reach().y > 0;
        if (!looks_ahead) fetch_run(out_, value, "y", step.reach.x, is_calm_);
        if (!region(value).paired || !pair_run(out_, value, step.reach.x, start(value, step))) {
            declare_singles(value, step, false);
            unpack_run(out_, value, step.reach.x, singles(value, step));
            keep_singles(value, step);
        }
        if (!looks_ahead) return;
        fetch(step, plus("y", step.reach.y + 1));
        if (rows_ahead() > 0) announce(step, plus("y", step.reach.y + 1 + rows_ahead()));
    }

    void write_step(const Step& step) {
        code_.open("");
        for_written(step, [&](int value) {
            if (region(value).depth == 1) return;
            code_.line("UNROLL for (int i = 0; i < {0}; ++i) {1}[i] = {1}[i + {2}];",
                       (region(value).depth - 1) * registers(value), out_.value_name(value),
                       registers(value));
        });
        if (step.kind == Step::Kind::load) load(step);
        if (step.kind == Step::Kind::compute) {
            out_.graph.for_inputs(step.subject, [&](int slot, int value) { mend(step, slot, value); });
            step.paired ? compute_pairs(step) : compute(step);
        }
        if (step.kind == Step::Kind::store) {
            declare_singles(step.subject, step, true);
            store_run(out_, step.subject, "y", singles(step.subject, step), is_calm_);
        }
        code_.close();
    }

    /// Whatever was computed outside the image is replaced just before a window reads it, so that two windows
    /// on one value can have different borders.
    void mend(const Step& step, int slot, int value) {
        const graph::Reach radius = out_.graph.call(step.subject).operands[slot].radius;
        if (radius == graph::Reach() || is_calm_) return;
        const graph::Reach reach = region(value).reach;
        const bool is_paired = region(value).paired;
        const int rows = 2 * radius.y + 1;
        const std::string window =
            plus(out_.value_name(value), (row_in(value, step) - radius.y) * registers(value));
        const std::string border = out_.border_function(step.subject);
        const std::string outside = out_.outside_sample(step.subject);
        if (radius.x > 0) {
            const auto single_row = [&](int r) { return fmt::format("(singles + {})", r * samples(value)); };
            const auto paired_row = [&](int r) {
                return fmt::format("({} + {})", window, r * registers(value));
            };
            code_.open("if (x0 < {0} || x0 + TILE + {0} > width)", reach.x);
            if (is_paired) code_.line("int singles[{}];", rows * samples(value));
            for (int r = 0; r < rows && is_paired; ++r)
                to_singles(value, reach, paired_row(r), single_row(r));
            code_.line("MEND_COLUMNS({}, ({}), {}, {}, {}, x0 - {}, {}, {}, {})",
                       is_paired ? "int" : held_type(value), is_paired ? "singles" : window, rows,
                       columns(reach), out_.channels_of(value), reach.x, radius.x, border, outside);
            for (int r = 0; r < rows && is_paired; ++r) to_pairs(value, reach, single_row(r), paired_row(r));
            code_.close();
        }
        if (radius.y > 0) {
            const std::string first = plus("y", step.reach.y - radius.y);
            code_.line("if ({} < 0 || y + {} >= height)", first, step.reach.y + radius.y);
            code_.line("    MEND_ROWS({}, ({}), {}, {}, {}, {}, {}{})", ring_type(value), window, rows,
                       registers(value), first, border, outside, is_paired ? " * 0x10001u" : "");
        }
    }

    void compute_pairs(const Step& step) {
        const graph::Call& call = out_.graph.call(step.subject);
        const int source = out_.graph.value_at(step.subject, call.first_image());
        const int result = out_.graph.value_at(step.subject, call.op->results.front());
        const int count = pairs(result, step.reach);
        const auto input = [&](int right, int down) {
            return fmt::format("{}[{}]", out_.value_name(source),
                               start_in(source, step) + down * registers(source) + right);
        };
        code_.line("uint totals[{}];", count);
        write_paired(out_, step.subject, {count, input, [](int i) { return fmt::format("totals[{}]", i); }});
        if (!region(result).paired) return to_singles(result, step.reach, "totals", start(result, step));
        code_.line("UNROLL for (int i = 0; i < {}; ++i) {}[i] = totals[i];", count, start(result, step));
    }

    void compute(const Step& step) {
        const int stage = step.subject;
        std::set<int> read;
        out_.graph.for_inputs(stage, [&](int slot, int value) {
            if (out_.graph.call(stage).slot(slot).role == opdef::Role::point) read.insert(value);
        });
        for (const int value : read) declare_singles(value, step, true);
        for_written(step, [&](int value) { declare_singles(value, step, false); });
        Site site;
        site.x = plus("x0 + i", -step.reach.x);
        // Columns with one value get one expression, so that the compiler computes it once.
        if (const int repeats = out_.graph.call(stage).repeats; out_.group.tile_width % repeats == 0)
            site.run = fmt::format("x0 / {0} + (({1}) & -{0}) / {0}", repeats, plus("i", -step.reach.x));
        site.y = plus("y", step.reach.y);
        site.is_inside = is_calm_;
        site.sample = [&](int value, int channel) {
            const int channels = out_.channels_of(value);
            return fmt::format("{}[{}]", singles(value, step),
                               plus(channels == 1 ? "i" : fmt::format("i * {}", channels), channel));
        };
        site.reader = [&](int slot, int channel) {
            return "&" + site.sample(out_.graph.value_at(stage, slot), channel);
        };
        code_.open("UNROLL for (int i = 0; i < {}; ++i)", columns(step.reach));
        write_call(out_, stage, site);
        code_.close();
        for_written(step, [&](int value) { keep_singles(value, step); });
    }

    Writer& out_;
    Code& code_;
    /// The rows being written need no border, and have all their rows above.
    bool is_calm_ = false;
};

}  // namespace

void write_patch(Writer& out) {
    Patch(out).run();
}

}  // namespace cloom::emit
