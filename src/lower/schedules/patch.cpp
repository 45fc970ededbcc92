// The schedule for points and small windows on a GPU. A work-item walks down a few columns, and keeps the
// last rows of every value in registers. Each turn of the loop shifts them up and computes one new row of
// each.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/calls.hpp"
#include "lower/operators/operators.hpp"
#include "lower/operators/tabulation.hpp"
#include "lower/pairs/pairs.hpp"
#include "plan/regions.hpp"
#include "plan/schedule.hpp"

#include <algorithm>
#include <set>

namespace cloom::lower::patch {
namespace {

using graph::Reach;
using plan::Group;
using plan::Step;

/// The widest radius at which registers beat reading memory again.
constexpr int largest_radius = 4;
/// Past this reach a patch computes more halo than pixels, and past these registers it spills.
constexpr int longest_reach = 8;
constexpr int most_registers = 170;
/// Build time grows faster than the source. A patch with few taps has time to spare for wide or repeated
/// rows.
constexpr int most_taps = 3000;
constexpr int few_taps = most_taps / 4;
/// A row of this many pixels of any type is a whole number of words.
constexpr int narrowest_tile = 4;

/// The rows carried from one turn of the loop to the next, and the widest row in passing.
int registers_needed(const Group& group, const graph::Graph& graph, int width) {
    int carried = 0;
    int passing = 0;
    for (const auto& [value, region] : group.regions) {
        const graph::Format& format = graph.values[value].format;
        const int row = ((region.paired ? width / 2 : width) + 2 * region.reach.x) * format.shape.channels *
                        (size_of(format.type) == 8 ? 2 : 1);
        carried += row * (region.depth - 1);
        passing = std::max(passing, row);
    }
    return carried + passing;
}

int unrolled_taps(const Group& group, const graph::Graph& graph, int width) {
    int taps = 0;
    for (const Step& step : group.steps) {
        if (step.kind != Step::Kind::compute) continue;
        graph.for_inputs(step.subject, [&](int slot, int) {
            const graph::Operand& input = graph.call(step.subject).operands[slot];
            taps += (2 * input.radius.x + 1) * (2 * input.radius.y + 1) * input.channels *
                    (width + 2 * step.reach.x);
        });
    }
    return taps;
}

bool accepts(const graph::Call& call, const DeviceLimits&, const plan::Options& options) {
    return !options.serial && is_stencil(call, options) && call.largest_radius() <= largest_radius;
}

std::string_view broken_budget(Group group, const graph::Graph& graph, const DeviceLimits&) {
    infer_regions(group, graph);
    if (const std::string_view reason = halo_obstacle(group, longest_reach); !reason.empty()) return reason;
    if (registers_needed(group, graph, narrowest_tile) > most_registers)
        return "the patch would not fit the registers";
    return unrolled_taps(group, graph, narrowest_tile) > most_taps ? "the kernel would take too long to build"
                                                                   : "";
}

int tile_width(const Group& group, const graph::Graph& graph, const Tuning& tuning) {
    int loaded = 1;
    int stored = 1;
    bool has_only_words = true;
    for (const Step& step : group.steps) {
        if (step.kind == Step::Kind::compute) continue;
        int& widest = step.kind == Step::Kind::load ? loaded : stored;
        const graph::Format& format = graph.values[step.subject].format;
        const int bytes = group.flat ? static_cast<int>(size_of(format.type)) : pixel_bytes(format);
        widest = std::max(widest, bytes);
        has_only_words = has_only_words && bytes % 4 == 0;
    }
    // Three stores of 16 bytes for each work-item are slower than a copy, and three of 8 are not.
    if (group.reach() == Reach() && has_only_words && stored == 12) return 2;
    if (group.reach() == Reach()) return width_for_pixels_of(std::max(loaded, stored));
    int width = std::min(tuning.widest_patch, width_for_pixels_of(stored));
    while (width > narrowest_tile && (registers_needed(group, graph, width) > tuning.patch_registers ||
                                      unrolled_taps(group, graph, width) > few_taps))
        width /= 2;
    return width;
}

/// Points that treat all channels alike take a row as a run of samples. Each work-item then moves whole
/// vectors, whatever the size of a pixel.
bool takes_samples(const Group& group, const graph::Graph& graph) {
    const int channels = graph.call(group.leader()).domain.channels;
    return std::ranges::all_of(group.stages, [&](int stage) {
        const graph::Call& call = graph.call(stage);
        return call.works_on_samples() && !call.op->has(opdef::Role::window) && !graph.has_texture(stage) &&
               call.operands[call.op->results.front()].channels == channels;
    });
}

void choose_tile(Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    const Tuning& tuning = limits.tuning;
    infer_regions(group, graph);
    group.flat = takes_samples(group, graph);
    choose_pairs(group, graph, tuning);
    // After regions and pairs: they decide what a column costs.
    group.tile_width = tile_width(group, graph, tuning);
    if (group.reach() == Reach()) return;
    // Several rows a turn save the moves that shift them. That pays while it builds fast.
    const bool repeats_rows =
        group.reach().y > 0 && unrolled_taps(group, graph, group.tile_width) <= few_taps;
    group.rows_at_once = repeats_rows ? tuning.rows_at_once : std::min(tuning.rows_at_once, 1);
}

/// Tall tiles repeat less of their halo; short ones keep every compute unit busy.
plan::Launches launches(const plan::Grid& grid) {
    const int reach = grid.group.reach().y;
    if (reach == 0) return grid.in_tiles(1);
    const auto rows = std::min<std::int64_t>(std::max<std::int64_t>(grid.rows_while_busy(), 2 + reach),
                                             grid.limits.tuning.tallest_patch);
    return grid.in_tiles(round_up<std::int64_t>(rows, std::max(grid.group.rows_at_once, 1)));
}

class Lowering {
public:
    explicit Lowering(Writer& out) : out_(out), code_(out.code), group_(out.group) {}

    void run() {
        out_.use_library("registers.cl");
        code_.define(ir::Macro{"NVIDIA_GENERATION", Expr(out_.limits.nvidia_generation)});
        out_.use_library("pairs.cl");
        define_operators(out_, {[&](int stage, int slot) { return reader(stage, slot); }});
        out_.kernel("patch", [&] {
            // Work-items past the last tile help with these too.
            fill_tables();
            out_.place_tile(has_windows()
                                ? ir::call({Type::i32, 2}, "place_edges_first",
                                           {out_.item, out_.items, out_.width, group_.reach().x, out_.rows})
                                : Expr());
            for (const Step& step : steps_) set_up(step);
            walk_down();
        });
    }

private:
    struct Lookup {
        ByteFunction function;
        Expr table;
    };

    bool has_windows() const { return group_.reach() != Reach(); }
    int rows_ahead() const { return out_.limits.tuning.rows_ahead; }
    const plan::Region& region(int value) const { return group_.regions.at(value); }

    /// A GPU's registers have 32 bits. Narrower variables are packed, moved and masked on every turn.
    bool is_widened(int value) const {
        return has_windows() && size_of(register_of(out_.type_of(value))) < 4;
    }
    Type held_type(int value) const { return is_widened(value) ? Type::i32 : out_.type_of(value); }

    int columns(Reach reach) const { return group_.tile_width + 2 * reach.x; }
    int samples(int value, Reach reach) const { return columns(reach) * out_.channels_of(value); }
    /// How far apart the two samples of a pair lie, and the pairs in a row.
    int apart(int value) const { return group_.tile_width / 2 * out_.channels_of(value); }
    int pairs(int value, Reach reach) const { return samples(value, reach) - apart(value); }
    int row_length(int value) const {
        return region(value).paired ? pairs(value, region(value).reach) : samples(value, region(value).reach);
    }

    /// The registers that hold the value's last rows, the newest last.
    Expr ring(int value) const {
        return ir::variable(region(value).paired ? Type::u32 : held_type(value), out_.value_name(value),
                            {region(value).depth * row_length(value)});
    }
    /// The row of the ring that a step works on, and the step's first sample.
    int row_in(int value, const Step& step) const {
        return region(value).depth - 1 - (region(value).reach.y - step.reach.y);
    }
    Expr start(int value, const Step& step) const {
        return ring(value) + (row_in(value, step) * row_length(value) +
                              (region(value).reach.x - step.reach.x) * out_.channels_of(value));
    }

    Expr clamped(const Expr& row) const { return clamp(row, 0, out_.height - 1); }

    std::vector<int> written_by(const Step& step) const {
        std::vector<int> values;
        if (step.kind == Step::Kind::load) values.push_back(step.subject);
        if (step.kind == Step::Kind::compute)
            out_.graph.for_results(step.subject, [&](int, int value) { values.push_back(value); });
        return values;
    }

    Reader reader(int stage, int slot) const {
        const int value = out_.graph.value_at(stage, slot);
        const Reach radius = out_.graph.call(stage).operands[slot].radius;
        const Expr centre = variable(read_only(ir::pointer_to(held_type(value))), "centre");
        const auto read = [this, value, radius, centre](const Expr& w, const Expr& x, const Expr& y,
                                                        int lanes) {
            const Expr pixel = code_.let(
                "pixel", w.member(centre) + within(y, radius.y) * samples(value, region(value).reach) +
                             within(x, radius.x) * out_.channels_of(value));
            const Type type = out_.type_of(value);
            return ir::each_of(lanes, [&](int lane) {
                if (!is_widened(value) || lowest_of(type) != 0) return pixel[lane];
                return ir::call(Type::i32, "at_most", {pixel[lane], static_cast<int>(highest_of(type))});
            });
        };
        return {{centre}, read};
    }

    void fill_tables() {
        for (std::size_t i = 0; i < group_.steps.size();) {
            const std::optional<ByteFunction> function = byte_function_from(out_, i);
            if (!function || lookups_.size() >= out_.limits.local_memory_bytes / (2 * byte_levels)) {
                steps_.push_back(group_.steps[i++]);
                continue;
            }
            i = function->end_step;
            steps_.push_back(group_.steps[i - 1]);
            lookups_[steps_.back().subject] = {*function, tabulate(out_, *function)};
        }
    }

    void look_up(const Step& step) {
        const Lookup& lookup = lookups_.at(step.subject);
        const int input = lookup.function.input, result = lookup.function.result;
        declare_singles(input, step, true);
        declare_singles(result, step, false);
        code_.unrolled("i", samples(result, step.reach), [&](const Expr& i) {
            code_.store(singles(result, step)[i], lookup.table[cast(Type::u8, singles(input, step)[i])]);
        });
        keep_singles(result, step);
    }

    void set_up(const Step& step) {
        for (const int value : written_by(step)) code_.declare({ring(value), ir::list({0})});
        if (step.kind != Step::Kind::load) return;
        const Run run(out_, step.subject, step.reach.x);
        run.declare();
        if (group_.reach().y == 0) return;
        run.fetch(clamped(out_.y0 - step.reach.y));
        for (int k = 1; k <= rows_ahead(); ++k) run.prefetch(clamped(out_.y0 + (k - step.reach.y)));
    }

    /// Border passes and warming up branch, and each branch makes the compiler move the rows between
    /// registers. So the interior, where neither is needed, gets a second loop if the tuning says so.
    void walk_down() {
        const auto [reach, lead] = group_.reach();
        const Expr &x0 = out_.x0, &y0 = out_.y0, &y1 = out_.y1;
        const int turn = group_.rows_at_once;
        code_.declare({y_, y0 - 2 * lead});
        Expr interior = y1;
        if (turn > 0) {
            const Expr is_inner = code_.let(
                "is_inner", x0 >= reach && x0 + out_.tile + reach <= out_.width && y1 + lead <= out_.height);
            interior =
                code_.let("interior", select(is_inner, y1 - max(y1 - max(y0, lead), 0) / turn * turn, y1));
        }
        code_.resume(y_, interior, ir::not_unrolled, [&] {
            int started = group_.reach().y;
            for (const Step& step : steps_) {
                if (step.reach.y < started) code_.continue_if(y_ < y0 - 2 * step.reach.y);
                started = step.reach.y;
                code_.scope([&] { take_step(step); });
            }
        });
        if (turn == 0) return;
        is_interior_ = true;
        code_.repeat_while(y_ < y1, ir::not_unrolled, [&] {
            code_.unrolled("row", turn, [&](const Expr&) {
                for (const Step& step : steps_) code_.scope([&] { take_step(step); });
                code_.store(y_, y_ + 1);
            });
        });
    }

    void take_step(const Step& step) {
        for (const int value : written_by(step)) {
            code_.unrolled("i", (region(value).depth - 1) * row_length(value), [&](const Expr& i) {
                code_.store(ring(value)[i], ring(value)[i + row_length(value)]);
            });
        }
        if (step.kind == Step::Kind::load) load(step);
        if (step.kind == Step::Kind::compute) {
            out_.graph.for_inputs(step.subject, [&](int slot, int value) { pass_border(step, slot, value); });
            if (lookups_.contains(step.subject))
                look_up(step);
            else
                step.paired ? compute_pairs(step) : compute(step);
        }
        if (step.kind == Step::Kind::store) {
            declare_singles(step.subject, step, true);
            Run(out_, step.subject).store(y_, singles(step.subject, step), is_interior_);
        }
    }

    void to_singles(int value, Reach reach, const Expr& paired, const Expr& singles) {
        code_.unrolled("i", samples(value, reach), [&](const Expr& i) {
            code_.store(singles[i],
                        ir::call(Type::i32, "sample_of", {paired, i, pairs(value, reach), apart(value)}));
        });
    }

    void to_pairs(int value, Reach reach, const Expr& singles, const Expr& paired) {
        code_.unrolled("i", pairs(value, reach), [&](const Expr& i) {
            code_.store(paired[i], ir::call(Type::u32, "pair_of", {singles[i], singles[i + apart(value)]}));
        });
    }

    /// Where a step finds, or puts, its row of a value as single samples.
    Expr singles(int value, const Step& step) const {
        if (!region(value).paired) return start(value, step);
        return ir::variable(Type::i32, out_.value_name(value) + "_singles", {samples(value, step.reach)});
    }

    void declare_singles(int value, const Step& step, bool is_read) {
        if (!region(value).paired) return;
        code_.declare({singles(value, step)});
        if (is_read) to_singles(value, step.reach, start(value, step), singles(value, step));
    }

    void keep_singles(int value, const Step& step) {
        if (region(value).paired) to_pairs(value, step.reach, singles(value, step), start(value, step));
    }

    /// A patch of several rows asks for the next row before it works on this one.
    void load(const Step& step) {
        const int value = step.subject;
        const Run run(out_, value, step.reach.x);
        const bool fetches_ahead = group_.reach().y > 0;
        if (!fetches_ahead) run.fetch(y_, is_interior_);
        if (!region(value).paired || !run.unpack_pairs(start(value, step))) {
            declare_singles(value, step, false);
            run.unpack(singles(value, step));
            keep_singles(value, step);
        }
        if (!fetches_ahead) return;
        const Expr next = y_ + (step.reach.y + 1);
        run.fetch(clamped(next), is_interior_);
        if (rows_ahead() > 0) run.prefetch(clamped(next + rows_ahead()));
    }

    void pass_border(const Step& step, int slot, int value) {
        const Reach radius = out_.graph.call(step.subject).operands[slot].radius;
        if (radius == Reach() || is_interior_) return;
        const Reach reach = region(value).reach;
        const BorderRule border(out_, step.subject);
        const bool is_paired = region(value).paired;
        const int rows = 2 * radius.y + 1, length = row_length(value), single_length = samples(value, reach);
        const Expr window = ring(value) + (row_in(value, step) - radius.y) * length;
        code_.when(ir::truth(radius.x > 0) && border.touches_sides(reach.x), [&] {
            const Expr singles = is_paired ? code_.array(Type::i32, "singles", rows * single_length) : window;
            for (int r = 0; r < rows && is_paired; ++r)
                to_singles(value, reach, window + r * length, singles + r * single_length);
            border.fill_columns({singles, rows, out_.channels_of(value), reach.x}, radius.x);
            for (int r = 0; r < rows && is_paired; ++r)
                to_pairs(value, reach, singles + r * single_length, window + r * length);
        });
        const Expr first = y_ + (step.reach.y - radius.y), last = y_ + (step.reach.y + radius.y);
        code_.when(ir::truth(radius.y > 0) && (first < 0 || last >= out_.height), [&] {
            border.fill_rows(window, rows, length, first, is_paired ? ir::constant(Type::u32, 0x10001) : 1);
        });
    }

    void compute_pairs(const Step& step) {
        const graph::Call& call = out_.graph.call(step.subject);
        const int source = out_.graph.value_at(step.subject, call.first_image());
        const int result = out_.graph.value_at(step.subject, call.op->results.front());
        const int count = pairs(result, step.reach);
        const auto input = [&](int right, int down) {
            return start(source, step)[down * row_length(source) + right];
        };
        const Expr totals = code_.array(Type::u32, "totals", count);
        compute_paired(out_, step.subject, {count, input, totals});
        if (!region(result).paired) return to_singles(result, step.reach, totals, start(result, step));
        code_.unrolled("i", count, [&](const Expr& i) { code_.store(start(result, step)[i], totals[i]); });
    }

    void compute(const Step& step) {
        const int stage = step.subject;
        const graph::Call& call = out_.graph.call(stage);
        // In the order of the slots, so that the source does not depend on where in a graph the group stands.
        std::set<int> read;
        out_.graph.for_inputs(stage, [&](int slot, int value) {
            if (call.slot(slot).role == opdef::Role::point && read.insert(value).second)
                declare_singles(value, step, true);
        });
        for (const int value : written_by(step)) declare_singles(value, step, false);
        code_.unrolled("i", columns(step.reach), [&](const Expr& i) {
            Site site{.x = out_.x0 + i - step.reach.x,
                      .y = y_ + step.reach.y,
                      .single_sample = group_.flat,
                      .is_inside = is_interior_};
            // Columns with one value get one expression, so that the compiler computes it once.
            if (group_.tile_width % call.repeats == 0)
                site.run = out_.x0 / call.repeats + ((i - step.reach.x) & -call.repeats) / call.repeats;
            site.sample = [&](int value, int c) {
                return singles(value, step)[i * out_.channels_of(value) + c];
            };
            site.reader = [&](int slot, int c) {
                return Exprs{address_of(site.sample(out_.graph.value_at(stage, slot), c))};
            };
            call_stage(out_, stage, site);
        });
        for (const int value : written_by(step)) keep_singles(value, step);
    }

    Writer& out_;
    ir::Builder& code_;
    const Group& group_;
    /// The group's steps. Of those that a table replaces, only the last is here.
    std::vector<Step> steps_;
    /// By the stage of that step.
    std::map<int, Lookup> lookups_;
    /// The row being stored.
    Expr y_ = ir::int_variable("y");
    /// The rows being computed need no border, and have all their rows above.
    bool is_interior_ = false;
};

}  // namespace
}  // namespace cloom::lower::patch

namespace cloom::schedules {

extern const plan::Schedule patch{.name = "patch",
                                  .accepts = lower::patch::accepts,
                                  .has_anchor = false,
                                  .broken_budget = lower::patch::broken_budget,
                                  .choose_tile = lower::patch::choose_tile,
                                  .launches = lower::patch::launches,
                                  .lower = [](lower::Writer& out) { lower::patch::Lowering(out).run(); }};

}  // namespace cloom::schedules
