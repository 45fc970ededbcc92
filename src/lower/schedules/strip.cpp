// The schedule for points and small windows on a CPU. A work-item walks down a wide tile and keeps a ring of
// lines for each value that a window reads. Each row is a few plain loops, written so that LLVM vectorises
// them.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"
#include "lower/access/texture.hpp"
#include "lower/operators/calls.hpp"
#include "lower/operators/operators.hpp"
#include "lower/operators/tabulation.hpp"
#include "plan/regions.hpp"
#include "plan/schedule.hpp"

#include <algorithm>
#include <set>

namespace cloom::lower::strip {
namespace {

using plan::Group;
using plan::Region;
using plan::Step;

/// Past this reach, too many of a strip's rows are halo.
constexpr int longest_reach = 32;
/// The rings must fit a thread's stack.
constexpr int most_ring_bytes = 256 * 1024;
/// In a narrower tile, starting each loop costs more than the cache saves.
constexpr int narrowest_tile = 256;

int ring_bytes(const Group& group, const graph::Graph& graph, int width) {
    int bytes = 0;
    for (const auto& [value, region] : group.regions) {
        if (region.depth > 1)
            bytes += region.depth * (width + 2 * region.reach.x) * pixel_bytes(graph.values[value].format);
    }
    return bytes;
}

bool accepts(const graph::Call& call, const DeviceLimits&, const plan::Options& options) {
    return options.serial && is_stencil(call, options);
}

std::string_view broken_budget(Group group, const graph::Graph& graph, const DeviceLimits&) {
    infer_regions(group, graph);
    if (const std::string_view reason = halo_obstacle(group, longest_reach); !reason.empty()) return reason;
    return ring_bytes(group, graph, narrowest_tile) > most_ring_bytes ? "its lines would not fit the cache"
                                                                      : "";
}

void choose_tile(Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    infer_regions(group, graph);
    group.tile_width = plan::serial_tile_width(limits);
    while (group.tile_width > narrowest_tile &&
           ring_bytes(group, graph, group.tile_width) > limits.tuning.ring_kilobytes * 1024)
        group.tile_width /= 2;
}

plan::Launches launches(const plan::Grid& grid) {
    return grid.in_tiles(grid.serial_rows(grid.group.reach().y));
}

/// Steps that run together, one position at a time, and pass their values in registers.
struct Loop {
    std::vector<Step> steps;
    /// The channels of all its values, if a position can be one sample; 0 if it must be a pixel.
    int run_channels = 0;
    /// It has a window that would be read with a stride if a position were a pixel.
    bool wants_samples = false;
    /// A position stands for so many columns, which all have its value.
    int repeats = 1;
    /// In the order of the steps, so that the source does not depend on where in a graph the group stands.
    std::vector<int> written;
    /// Read at the position, from an earlier loop.
    std::vector<int> read;
    /// The border that its windows put at the ends of each value's lines, which have room for one.
    std::map<int, Border> borders;
    /// If it is set, the loop only looks each byte up in this function's table.
    std::optional<ByteFunction> tabulated;

    bool writes(int value) const { return std::ranges::count(written, value) != 0; }
};

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out), code_(out.code), one_(out.declare(Type::i32, "one", {Binding::Kind::one})) {}

    void run() {
        for (std::size_t i = 0; i < out_.group.steps.size();) {
            const std::optional<ByteFunction> function = byte_function_from(out_, i);
            function ? place(*function) : place(out_.group.steps[i]);
            i = function ? function->end_step : i + 1;
        }
        if (std::ranges::any_of(loops_, [](const Loop& loop) { return loop.tabulated.has_value(); }))
            out_.use_library("strip.cl");
        define_operators(out_,
                         {[&](int stage, int slot) { return reader(stage, slot); }, out_.limits.is_cpu});
        out_.kernel("strip", [&] {
            out_.place_tile();
            for (const Loop& loop : loops_) {
                if (loop.tabulated) tables_[loop.written.front()] = tabulate(out_, *loop.tabulated);
                for (const int value : loop.written) {
                    if (ringed_.contains(value))
                        code_.declare({.variable = ring(value), .alignment = cache_line});
                }
            }
            code_.loop("y", {out_.y0 - 2 * out_.group.reach().y, out_.y1}, [&](const Expr& y) {
                for (const Loop& loop : loops_) run_loop(loop, y);
            });
        });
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

    void place(const ByteFunction& function) {
        Loop& loop = loops_.emplace_back();
        loop.steps = {out_.group.steps[function.first_step]};
        loop.run_channels = out_.channels_of(function.input);
        loop.read = {function.input};
        loop.written = {function.result};
        loop.tabulated = function;
        ringed_.insert({function.input, function.result});
    }

    void place(const Step& step) {
        const graph::Call* call = step.kind == Step::Kind::compute ? &out_.graph.call(step.subject) : nullptr;
        int channels = call == nullptr ? out_.channels_of(step.subject)
                                       : call->operands[call->op->results.front()].channels;
        if (call != nullptr ? !call->works_on_samples() : is_texture(step)) channels = 0;
        const bool wants_samples = call != nullptr && channels > 1 && call->op->has(opdef::Role::window);
        const int repeats = call != nullptr ? call->repeats : 1;
        bool joins =
            !loops_.empty() && !loops_.back().tabulated && loops_.back().repeats == repeats &&
            loops_.back().steps.front().reach == step.reach &&
            (loops_.back().run_channels == channels || (!wants_samples && !loops_.back().wants_samples));
        for_role(step, opdef::Role::window, [&](int, int value) {
            joins =
                joins && !loops_.back().writes(value) && shares_border(loops_.back(), value, call->border());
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
            if (loop.writes(value)) return;
            if (std::ranges::count(loop.read, value) == 0) loop.read.push_back(value);
            ringed_.insert(value);
        });
        if (step.kind == Step::Kind::load) loop.written.push_back(step.subject);
        if (call != nullptr)
            out_.graph.for_results(step.subject, [&](int, int value) { loop.written.push_back(value); });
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
    Expr ring(int value) const {
        const int depth = region(value).depth;
        return ir::variable(out_.type_of(value), out_.value_name(value) + "_ring",
                            {depth > 1 ? depth + 1 : 1, line_length(value)});
    }

    /// PoCL 3.1 leaves a loop scalar when it sees that neighbouring turns read the same samples, so the
    /// distance between taps is a multiple of `one`, which it cannot see.
    Reader reader(int stage, int slot) const {
        const graph::Reach radius = radius_of(stage, slot);
        const DataType line = read_only(ir::pointer_to(out_.type_of(out_.graph.value_at(stage, slot))));
        const Expr lines = variable(line, "lines", {2 * radius.y + 1});
        const Expr i = ir::int_variable("i"), step = ir::int_variable("step");
        const auto read = [=](const Expr& w, const Expr& x, const Expr& y, int lanes) {
            const Expr tap =
                w.member(lines)[within(y, radius.y) + radius.y] + within(x, radius.x) * w.member(step);
            return ir::each_of(lanes, [&](int lane) { return tap[w.member(i) + lane]; });
        };
        return {{lines, i, step}, read};
    }

    /// Points at the window's lines, and gives their ends what this window's border says.
    void prepare_window(int stage, int slot, int value) {
        const graph::Reach radius = radius_of(stage, slot);
        const BorderRule border(out_, stage);
        const int depth = region(value).depth;
        const Expr needs_constant = ir::truth(border.is_constant() && radius.y > 0);
        code_.when(needs_constant && (row_ < radius.y || row_ + radius.y >= out_.height), [&] {
            code_.loop("i", {0, line_length(value)},
                       [&](const Expr& i) { code_.store(ring(value)[depth][i], border.outside()); });
        });
        Exprs& lines = window_lines_[{stage, slot}];
        for (int k = -radius.y; k <= radius.y; ++k) {
            const Expr row = k == 0 ? row_ : border.source_of(row_ + k, out_.height);
            lines.push_back(code_.let(
                fmt::format("{}_{}", out_.slot_name(stage, slot), k + radius.y),
                ring(value)[select(needs_constant && row < 0, depth, row % depth)] + margin(value)));
        }
        const int reach = region(value).reach.x;
        code_.when(ir::truth(radius.x > 0) && border.touches_sides(reach), [&] {
            for (const Expr& line : lines)
                border.fill_line({line, 1, out_.channels_of(value), reach}, radius.x);
        });
    }

    void prepare(const Loop& loop) {
        for (const Step& step : loop.steps) {
            for_role(step, opdef::Role::window,
                     [&](int slot, int value) { prepare_window(step.subject, slot, value); });
            if (step.kind == Step::Kind::compute || is_texture(step)) continue;
            const int value = step.subject;
            in_memory_[value] = code_.let(out_.value_name(value) + "_memory",
                                          row_pointer(out_, value, row_) + out_.x0 * out_.channels_of(value));
        }
        for (const auto* values : {&loop.read, &loop.written}) {
            for (const int value : *values) {
                if (!ringed_.contains(value)) continue;
                in_ring_[value] = code_.let(out_.value_name(value) + "_line",
                                            ring(value)[row_ % region(value).depth] + margin(value));
            }
        }
    }

    void run_loop(const Loop& loop, const Expr& y) {
        const graph::Reach reach = loop.steps.front().reach;
        const int scale = std::max(loop.run_channels, 1), repeats = loop.repeats;
        code_.when(y >= max(out_.y0 - 2 * reach.y, -reach.y) && y + reach.y < out_.height, [&] {
            code_.declare({row_, y + reach.y, true});
            prepare(loop);
            const Expr first = code_.let("first", -min(out_.x0, reach.x) * scale);
            const Expr last = code_.let("last", min(out_.width - out_.x0, out_.tile + reach.x) * scale);
            if (loop.tabulated) {
                const int result = loop.written.front();
                return code_.evaluate(ir::call({}, "look_up_line",
                                               {in_ring_.at(loop.read.front()) + first, last - first,
                                                tables_.at(result), in_ring_.at(result) + first}));
            }
            code_.loop("i",
                       {(first & -repeats) / repeats, (last + (repeats - 1)) / repeats, 1, hint_for(loop)},
                       [&](const Expr& i) { run_position(loop, i); });
        });
    }

    /// It may read one of them only on a condition.
    bool has_several_points(const Step& step) const {
        int points = 0;
        for_role(step, opdef::Role::point, [&](int, int) { ++points; });
        return points > 1;
    }

    /// Each term of a long float sum waits for the last, so the sums of several vectors go side by side. LLVM
    /// does best by itself with other windows, and with a plain copy.
    ir::Hint hint_for(const Loop& loop) const {
        constexpr int long_sum = 9, side_by_side = 32;
        bool has_points = false, has_windows = false;
        for (const Step& step : loop.steps) {
            if (step.kind != Step::Kind::compute) continue;
            const graph::Call& call = out_.graph.call(step.subject);
            const bool is_window = call.op->has(opdef::Role::window);
            (is_window ? has_windows : has_points) = true;
            if (!is_window || loop.run_channels == 0) continue;
            const graph::Reach span = call.operands[call.first_image()].span;
            if (call.slot(call.first_image()).combines == opdef::Combination::sum &&
                is_float(call.operands[call.op->results.front()].type) && span.x * span.y >= long_sum)
                return {ir::Hint::Kind::vectorize, side_by_side};
        }
        const bool insists =
            (has_points && !has_windows) ||
            std::ranges::any_of(loop.steps, [&](const Step& step) { return has_several_points(step); });
        return {insists ? ir::Hint::Kind::vectorize : ir::Hint::Kind::none};
    }

    /// The samples of a value in one position of a loop.
    int lanes(const Loop& loop, int value) const {
        return loop.run_channels > 0 ? 1 : out_.channels_of(value) * loop.repeats;
    }

    void transfer(const Step& step, const Site& site, const Expr& position, int count) {
        const int value = step.subject;
        const Exprs held = ir::each_of(count, [&](int c) { return site.sample(value, c); });
        if (step.kind == Step::Kind::store) {
            if (is_texture(step)) return write_texel(out_, value, site.x, site.y, held);
            for (int c = 0; c < count; ++c)
                store_sample(out_, in_memory_.at(value), position * count + c, held[c]);
            return;
        }
        const auto load = [&](int c) {
            return load_sample(pixel_in_line(in_memory_.at(value), position, count), c);
        };
        const Exprs loaded =
            is_texture(step) ? read_texel(out_, value, site.x, site.y) : ir::each_of(count, load);
        for (int c = 0; c < count; ++c) code_.store(held[c], loaded[c]);
    }

    void run_position(const Loop& loop, const Expr& i) {
        const auto index = [&](int value, int channel) { return i * lanes(loop, value) + channel; };
        std::map<int, Expr> held;
        for (const int value : loop.written)
            held[value] = code_.array(out_.type_of(value), out_.value_name(value), lanes(loop, value));
        Site site{.x = out_.x0 + i,
                  .y = row_,
                  .single_sample = loop.run_channels > 0,
                  .run = out_.x0 / loop.repeats + i};
        site.sample = [&](int value, int c) {
            return loop.writes(value) ? held.at(value)[c] : in_ring_.at(value)[index(value, c)];
        };
        for (const Step& step : loop.steps) {
            if (step.kind != Step::Kind::compute) {
                transfer(step, site, i, lanes(loop, step.subject));
                continue;
            }
            if (has_several_points(step)) pin_loads(out_, i, one_);
            site.reader = [&](int slot, int c) {
                const int value = out_.graph.value_at(step.subject, slot);
                return Exprs{list(window_lines_.at({step.subject, slot})), index(value, c),
                             one_ * out_.channels_of(value)};
            };
            call_stage(out_, step.subject, site);
        }
        for (const int value : loop.written) {
            for (int c = 0; c < lanes(loop, value) && ringed_.contains(value); ++c)
                code_.store(in_ring_.at(value)[index(value, c)], held.at(value)[c % out_.channels_of(value)]);
        }
    }

    Writer& out_;
    ir::Builder& code_;
    Expr one_;
    Expr row_ = ir::int_variable("row");
    std::vector<Loop> loops_;
    /// The values that pass from one loop to another.
    std::set<int> ringed_;
    /// For the results of tabulated loops.
    std::map<int, Expr> tables_;
    /// Where the current loop finds the tile's first column: for each value, and for each row of each window.
    std::map<int, Expr> in_memory_;
    std::map<int, Expr> in_ring_;
    std::map<std::pair<int, int>, Exprs> window_lines_;
};

}  // namespace
}  // namespace cloom::lower::strip

namespace cloom::schedules {

extern const plan::Schedule strip{.name = "strip",
                                  .accepts = lower::strip::accepts,
                                  .has_anchor = false,
                                  .broken_budget = lower::strip::broken_budget,
                                  .choose_tile = lower::strip::choose_tile,
                                  .launches = lower::strip::launches,
                                  .lower = [](lower::Writer& out) { lower::strip::Lowering(out).run(); }};

}  // namespace cloom::schedules
