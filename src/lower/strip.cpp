// The schedule for CPUs. A work-item walks down a wide tile and keeps a ring of lines for each value that a
// window reads. Each row is a few plain loops, written so that LLVM vectorises them.
#include "base/shape.hpp"
#include "lower/memory.hpp"
#include "lower/schedules.hpp"
#include "lower/stages.hpp"
#include "lower/texture.hpp"

#include <algorithm>
#include <set>

namespace cloom::emit {
namespace {

using plan::Region;
using plan::Step;

constexpr int cache_line = 64;

/// Steps that run together, one position at a time, and pass their values in registers.
struct Loop {
    std::vector<Step> steps;
    /// The channels of all its values, if a position can be one sample; 0 if it must be a pixel.
    int run_channels = 0;
    /// It has a window that would be read with a stride if a position were a pixel.
    bool wants_samples = false;
    /// A position stands for so many columns, which all have its value.
    int repeats = 1;
    std::set<int> written;
    /// Read at the position, from an earlier loop.
    std::set<int> read;
    /// The border that its windows put at the ends of each value's lines, which have room for one.
    std::map<int, Border> borders;
};

class Strip {
public:
    explicit Strip(Writer& out) : out_(out), code_(out.code) {}

    void run() {
        for (const Step& step : out_.group.steps) place(step);
        out_.declare("int", "one", {Binding::Kind::one});
        write_operators(out_, [&](int stage, int slot) { return reader(stage, slot); });
        if (out_.group.reach().x > 0) {
            code_.blank();
            code_.verbatim(fixed_source("strip.cl"));
        }
        out_.open_kernel("strip");
        out_.write_tile();
        for (const Loop& loop : loops_) {
            for (const int value : loop.written) declare_ring(value);
        }
        code_.open("for (int y = {}; y < y1; ++y)", plus("y0", -2 * out_.group.reach().y));
        for (const Loop& loop : loops_) write_loop(loop);
        code_.close();
        code_.close();
    }

private:
    const Region& region(int value) const { return out_.group.regions.at(value); }
    graph::Reach radius_of(int stage, int slot) const { return out_.graph.call(stage).operands[slot].radius; }

    bool is_texture(const Step& transfer) const { return out_.graph.values[transfer.subject].is_texture(); }

    /// Calls `visit(slot, value)` for the step's inputs of one role.
    template <class Visit>
    void for_role(const Step& step, opdef::Role role, const Visit& visit) const {
        if (step.kind == Step::Kind::store && role == opdef::Role::point) visit(0, step.subject);
        if (step.kind != Step::Kind::compute) return;
        out_.graph.for_inputs(step.subject, [&](int slot, int value) {
            if (out_.graph.call(step.subject).slot(slot).role == role) visit(slot, value);
        });
    }

    static bool shares_border(const Loop& loop, int value, Border border) {
        const auto taken = loop.borders.find(value);
        return taken == loop.borders.end() || (taken->second == border && border != Border::constant);
    }

    void place(const Step& step) {
        const graph::Call* call = step.kind == Step::Kind::compute ? &out_.graph.call(step.subject) : nullptr;
        int channels = call == nullptr ? out_.channels_of(step.subject)
                                       : call->operands[call->op->results.front()].channels;
        if (call != nullptr ? !call->works_on_samples() : is_texture(step)) channels = 0;
        const bool wants_samples = call != nullptr && channels > 1 && call->op->has(opdef::Role::window);
        const int repeats = call != nullptr ? call->repeats : 1;
        bool joins =
            !loops_.empty() && loops_.back().repeats == repeats &&
            loops_.back().steps.front().reach == step.reach &&
            (loops_.back().run_channels == channels || (!wants_samples && !loops_.back().wants_samples));
        for_role(step, opdef::Role::window, [&](int, int value) {
            joins = joins && !loops_.back().written.contains(value) &&
                    shares_border(loops_.back(), value, call->border());
            ringed_.insert(value);
        });
        if (!joins) loops_.emplace_back().run_channels = channels;
        Loop& loop = loops_.back();
        loop.repeats = repeats;
        loop.steps.push_back(step);
        for_role(step, opdef::Role::window, [&](int, int value) { loop.borders[value] = call->border(); });
        if (loop.run_channels != channels) loop.run_channels = 0;
        loop.wants_samples = loop.wants_samples || wants_samples;
        for_role(step, opdef::Role::point, [&](int, int value) {
            if (loop.written.contains(value)) return;
            loop.read.insert(value);
            ringed_.insert(value);
        });
        if (step.kind == Step::Kind::load) loop.written.insert(step.subject);
        if (call != nullptr)
            out_.graph.for_results(step.subject, [&](int, int value) { loop.written.insert(value); });
    }

    /// Samples before the tile's first in a line: the reach, padded so that the tile starts a cache line.
    int margin(int value) const {
        const int samples = cache_line / static_cast<int>(size_of(out_.type_of(value)));
        return round_up(region(value).reach.x * out_.channels_of(value), samples);
    }

    int line_length(int value) const {
        return out_.group.tile_width * out_.channels_of(value) + 2 * margin(value);
    }

    /// A ring deeper than one line has one more, for the rows outside a constant border.
    void declare_ring(int value) {
        if (!ringed_.contains(value)) return;
        const int depth = region(value).depth;
        code_.line("{} {}_ring[{}][{}] __attribute__((aligned({})));", out_.c_type(value),
                   out_.value_name(value), depth > 1 ? depth + 1 : 1, line_length(value), cache_line);
    }

    std::string line(int value, std::string_view index) const {
        return plus(fmt::format("{}_ring[{}]", out_.value_name(value), index), margin(value));
    }

    std::string line_of_row(int value) const {
        return line(value, fmt::format("row % {}", region(value).depth));
    }

    /// PoCL 3.1 leaves a loop scalar when it sees that neighbouring turns read the same samples, so the
    /// distance between taps is a multiple of `one`, which it cannot see.
    Reader reader(int stage, int slot) const {
        const int value = out_.graph.value_at(stage, slot);
        const int radius = radius_of(stage, slot).y;
        return {fmt::format("const {}* lines[{}]; int i, step;", out_.c_type(value), 2 * radius + 1),
                {},
                [radius](int lane) {
                    return fmt::format("(w.lines[{}] + x * w.step)[{}]", plus("y", radius),
                                       plus("w.i", lane));
                }};
    }

    /// Points at the window's lines, and gives their ends what this window's border says.
    void prepare_window(int stage, int slot, int value) {
        const graph::Reach radius = radius_of(stage, slot);
        const std::string name = out_.slot_name(stage, slot);
        const std::string border = out_.border_function(stage);
        const int depth = region(value).depth;
        const bool is_constant = out_.graph.call(stage).border() == Border::constant && radius.y > 0;
        if (is_constant) {
            code_.line("if (row < {0} || row + {0} >= height)", radius.y);
            code_.line("    for (int i = 0; i < {}; ++i) {}_ring[{}][i] = {};", line_length(value),
                       out_.value_name(value), depth, out_.outside_sample(stage));
        }
        for (int k = 0; k <= 2 * radius.y; ++k) {
            const std::string row =
                k == radius.y ? "row" : fmt::format("{}({}, height)", border, plus("row", k - radius.y));
            const std::string index = fmt::format("{} % {}", row, depth);
            code_.line("{}* const {}_{} = {};", out_.c_type(value), name, k,
                       line(value, is_constant ? fmt::format("{} < 0 ? {} : {}", row, depth, index) : index));
        }
        if (radius.x == 0) return;
        code_.open("if (x0 < {0} || x0 + TILE + {0} > width)", region(value).reach.x);
        for (int k = 0; k <= 2 * radius.y; ++k) {
            code_.line("MEND_LINE({}_{}, {}, {}, {}, {}, {})", name, k, out_.channels_of(value),
                       region(value).reach.x, radius.x, border, out_.outside_sample(stage));
        }
        code_.close();
    }

    void prepare(const Loop& loop) {
        for (const Step& step : loop.steps) {
            for_role(step, opdef::Role::window,
                     [&](int slot, int value) { prepare_window(step.subject, slot, value); });
            if (step.kind == Step::Kind::compute || is_texture(step)) continue;
            code_.line("global {}* const {}_memory = {} + x0 * {};", stored_type(out_.type_of(step.subject)),
                       out_.value_name(step.subject), row_pointer(out_, step.subject, "row"),
                       out_.channels_of(step.subject));
        }
        for (const auto* values : {&loop.read, &loop.written}) {
            for (const int value : *values) {
                if (ringed_.contains(value))
                    code_.line("{}* const {}_line = {};", out_.c_type(value), out_.value_name(value),
                               line_of_row(value));
            }
        }
    }

    void write_loop(const Loop& loop) {
        const graph::Reach reach = loop.steps.front().reach;
        const int scale = std::max(loop.run_channels, 1);
        code_.open("if (y >= max({}, {}) && {} < height)", plus("y0", -2 * reach.y), -reach.y,
                   plus("y", reach.y));
        code_.line("const int row = {};", plus("y", reach.y));
        prepare(loop);
        code_.line("const int first = -min(x0, {0}) * {1}, last = min(width - x0, TILE + {0}) * {1};",
                   reach.x, scale);
        if (loop.repeats == 1) code_.open("for (int i = first; i < last; ++i)");
        if (loop.repeats > 1)
            code_.open("for (int i = (first & -{0}) / {0}; i < (last + {0} - 1) / {0}; ++i)", loop.repeats);
        write_position(loop);
        code_.close();
        code_.close();
    }

    void move_texel(const Step& step, const Site& site) {
        const int value = step.subject;
        if (step.kind == Step::Kind::store)
            return write_texel(out_, value, "x0 + i, row", [&](int c) { return site.sample(value, c); });
        read_texel(out_, value, "x0 + i, row");
        for (int c = 0; c < out_.channels_of(value); ++c)
            code_.line("{} = {};", site.sample(value, c), texel_sample(out_, value, c));
    }

    void write_position(const Loop& loop) {
        const bool single = loop.run_channels > 0;
        const auto lanes = [&](int value) { return single ? 1 : out_.channels_of(value) * loop.repeats; };
        const auto index = [&](int value, int channel) {
            return lanes(value) == 1 ? std::string("i") : plus(fmt::format("i * {}", lanes(value)), channel);
        };
        const auto in_ring = [&](int value, int channel) {
            return fmt::format("{}_line[{}]", out_.value_name(value), index(value, channel));
        };
        Site site{.x = "x0 + i",
                  .y = "row",
                  .single_sample = single,
                  .run = fmt::format("x0 / {} + i", loop.repeats)};
        site.sample = [&](int value, int channel) {
            return loop.written.contains(value) ? fmt::format("{}[{}]", out_.value_name(value), channel)
                                                : in_ring(value, channel);
        };
        for (const int value : loop.written)
            code_.line("{} {}[{}];", out_.c_type(value), out_.value_name(value), lanes(value));
        for (const Step& step : loop.steps) {
            if (step.kind == Step::Kind::compute) {
                site.reader = [&](int slot, int channel) {
                    const int value = out_.graph.value_at(step.subject, slot);
                    const auto line_name = [&](int k) {
                        return fmt::format("{}_{}", out_.slot_name(step.subject, slot), k);
                    };
                    return fmt::format("{{{}}}, {}, one * {}",
                                       list_of(2 * radius_of(step.subject, slot).y + 1, line_name),
                                       index(value, channel), out_.channels_of(value));
                };
                write_call(out_, step.subject, site);
                continue;
            }
            const int value = step.subject;
            if (is_texture(step)) {
                move_texel(step, site);
                continue;
            }
            const std::string memory = out_.value_name(value) + "_memory";
            for (int c = 0; c < lanes(value); ++c) {
                if (step.kind == Step::Kind::load)
                    code_.line("{} = {};", site.sample(value, c),
                               load_sample(out_.type_of(value), memory, index(value, c)));
                if (step.kind == Step::Kind::store)
                    code_.line("{}", store_sample(out_.type_of(value), memory, index(value, c),
                                                  site.sample(value, c)));
            }
        }
        for (const int value : loop.written) {
            for (int c = 0; c < lanes(value) && ringed_.contains(value); ++c)
                code_.line("{} = {};", in_ring(value, c), site.sample(value, c / loop.repeats));
        }
    }

    Writer& out_;
    Code& code_;
    std::vector<Loop> loops_;
    /// The values that pass from one loop to another.
    std::set<int> ringed_;
};

}  // namespace

void write_strip(Writer& out) {
    Strip(out).run();
}

}  // namespace cloom::emit
