// The schedule for large windows on a GPU, and for small windows on a picture that is too small to keep it
// busy with patches. A work-group computes a tile in phases. In each, a work-item takes a block of a few
// pixels, and what a later phase reads goes through local memory.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/calls.hpp"
#include "lower/operators/operators.hpp"
#include "lower/pairs/pairs.hpp"
#include "lower/tiles/ranks.hpp"
#include "plan/regions.hpp"
#include "plan/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace cloom::lower::tile {
namespace {

using opdef::Role;
using plan::Group;
using plan::Step;

/// Past this length, a running sum or extreme is cheaper in a slide.
constexpr int longest_running = 65;
/// The widest radius that is left to a patch, and the same for samples that fill a register.
constexpr int patch_radius = 4, wide_patch_radius = 1;

bool accepts_windows(const graph::Call& call, const DeviceLimits& limits, const plan::Options& options) {
    if (!options.tiles || !call.op->has(Role::window) || !plan::reads_nearby(call, options) ||
        (call.slide == graph::Slide::median && !is_ranked(call)))
        return false;
    // It must fit by itself in the smallest tile, with the widest margins, and with a weight for each tap.
    constexpr std::uint64_t side = 64, least_rows = 16, weight_bytes = 8;
    const bool runs = call.slide == graph::Slide::across || call.slide == graph::Slide::down;
    std::uint64_t bytes = 0;
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        const graph::Operand& input = call.operands[slot];
        if (!opdef::is_image(call.slot(slot).role)) continue;
        if (runs && std::max(input.span.x, input.span.y) > longest_running) return false;
        const std::uint64_t pixel = size_of(register_of(input.type)) * input.channels;
        bytes += ((least_rows + 2 * input.radius.x + 16) * pixel + side) * (least_rows + 2 * input.radius.y);
        if (is_ranked(call)) bytes += 2 * 32 * pixel * (least_rows + input.span.x);
        if (call.slot(slot).weights >= 0) bytes += weight_bytes * (input.span.x + 3) * input.span.y;
    }
    return bytes + side <= usable_local_memory(limits);
}

/// A patch has no room for these, or only in so few columns that it computes much twice.
bool accepts_large_windows(const graph::Call& call, const DeviceLimits& limits,
                           const plan::Options& options) {
    if (!accepts_windows(call, limits, options)) return false;
    const bool is_wide = size_of(register_of(call.operands[call.first_image()].type)) >= 4;
    return !call.small_windows || is_ranked(call) ||
           call.largest_radius() > (is_wide ? wide_patch_radius : patch_radius);
}

bool is_small(const Shape& domain, const DeviceLimits& limits) {
    return domain.width * domain.height * domain.batch <=
           std::int64_t{1000} * limits.tuning.tiled_kilopixels * std::max(limits.compute_units, 2);
}

void infer_steps(Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    infer_regions(group, graph);
    choose_pairs(group, graph, limits.tuning);
}

std::string_view broken_budget(Group group, const graph::Graph& graph, const DeviceLimits& limits) {
    // A kernel of its own would cost about so many instructions for each sample, in its loads, its stores and
    // its wait for memory.
    constexpr double cost_of_a_split = 48, tolerated_share = 0.4;
    constexpr std::size_t most_phases = 10;
    infer_steps(group, graph, limits);
    const std::optional<Reach> size = best_tile(group, graph, limits);
    if (!size) return "the tile would not fit the local memory";
    const Layout layout = lay_out(group, graph, *size);
    if (layout.phases.size() > most_phases) return "the kernel would take too long to build";
    const auto has_window = [&](int stage) { return graph.call(stage).op->has(Role::window); };
    const bool adds_a_halo =
        has_window(group.stages.front()) && std::ranges::count_if(group.stages, has_window) > 1;
    return adds_a_halo && layout.halo_cost > tolerated_share * layout.cost +
                                                 cost_of_a_split * graph.call(group.leader()).domain.channels
               ? "too much of each tile would be computed twice"
               : "";
}

void choose_size(Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    infer_steps(group, graph, limits);
    const Reach size = best_tile(group, graph, limits).value();
    group.tile_width = size.x;
    group.tile_height = size.y;
}

plan::Launches launches(const plan::Grid& grid) {
    plan::Launches all = grid.in_tiles(grid.group.tile_height);
    plan::Launch& launch = all.list[0];
    launch.group_size = grid.limits.is_cpu
                            ? grid.group_size
                            : std::min<std::size_t>(planned_items, grid.limits.work_group_size);
    launch.items *= static_cast<int>(launch.group_size);
    return all;
}

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          graph_(out.graph),
          layout_(lay_out(out.group, out.graph, {out.group.tile_width, out.group.tile_height})) {}

    void run() {
        out_.use_library("registers.cl");
        code_.define(ir::Macro{"NVIDIA_GENERATION", Expr(out_.limits.nvidia_generation)});
        out_.use_library("pairs.cl");
        out_.use_library("ranks.cl");
        define_operators(out_, {[&](int stage, int slot) { return reader(stage, slot); }});
        out_.kernel("tile", [&] {
            PlaneAccess::declare_memory(out_, layout_);
            out_.place_shared_tile();
            for (const Step& step : out_.group.steps) {
                if (method_of(step, graph_) == Method::declared && layout_.workspaces.contains(step.subject))
                    share_weights(out_, step.subject, layout_.workspaces.at(step.subject));
            }
            for (const Phase& phase : layout_.phases) {
                phase_ = &phase;
                if (phase_ != layout_.phases.data()) code_.barrier();
                pass_borders();
                split_ranked_windows();
                run_phase();
            }
        });
    }

private:
    Reach radius_of(int stage, int slot) const { return graph_.call(stage).operands[slot].radius; }
    PlaneAccess plane(int value) const { return {out_, layout_, *phase_, value}; }
    int row_length(int value) const { return phase_->block.x * out_.channels_of(value); }

    /// The registers of a value, for the block.
    Expr held(int value) const {
        return ir::variable(out_.type_of(value), out_.value_name(value),
                            {phase_->block.y * row_length(value)});
    }

    /// The samples in a row of the copy that a block's windows read.
    int copied_length(const Phase& phase, int stage, int slot) const {
        return (phase.block.x + 2 * radius_of(stage, slot).x) *
               out_.channels_of(graph_.value_at(stage, slot));
    }

    Reader reader(int stage, int slot) const {
        const int value = graph_.value_at(stage, slot);
        const Type type = register_of(out_.type_of(value));
        DataType sample = in_space(ir::Space::local, type);
        int pitch = layout_.planes.at(value).pitch / static_cast<int>(size_of(type));
        for (const Phase& phase : layout_.phases) {
            for (const Step& step : phase.steps) {
                if (step.subject != stage || method_of(step, graph_) != Method::registers) continue;
                sample = type;
                pitch = copied_length(phase, stage, slot);
            }
        }
        const Expr centre = variable(read_only(pointer_to(sample)), "centre");
        const Reach radius = radius_of(stage, slot);
        const auto read = [=, this](const Expr& w, const Expr& x, const Expr& y, int lanes) {
            const Expr pixel = code_.let("pixel", w.member(centre) + within(y, radius.y) * pitch +
                                                      within(x, radius.x) * out_.channels_of(value));
            return ir::each_of(lanes, [&](int lane) { return pixel[lane]; });
        };
        return {{centre}, read};
    }

    void for_windows(const Step& step, const std::function<void(int slot, int value)>& visit) const {
        if (step.kind != Step::Kind::compute) return;
        graph_.for_inputs(step.subject, [&](int slot, int value) {
            if (graph_.call(step.subject).slot(slot).role == Role::window) visit(slot, value);
        });
    }

    /// Each value gets one pass, as wide as the widest of its windows.
    void pass_borders() {
        std::vector<int> passed;
        for (const Step& step : phase_->steps) {
            for_windows(step, [&](int, int value) {
                Reach radius;
                for (const Step& other : phase_->steps) {
                    for_windows(other, [&](int slot, int read) {
                        const Reach each = read == value ? radius_of(other.subject, slot) : Reach();
                        radius = {std::max(radius.x, each.x), std::max(radius.y, each.y)};
                    });
                }
                if (radius == Reach() || std::ranges::count(passed, value) != 0) return;
                passed.push_back(value);
                BorderRule(out_, step.subject)
                    .fill_tile({[&](const Expr& x, const Expr& y) { return plane(value).pixel(x, y); },
                                out_.channels_of(value), phase_->reach},
                               radius);
            });
        }
        if (!passed.empty()) code_.barrier();
    }

    void split_ranked_windows() {
        for (const Step& step : phase_->steps) {
            if (method_of(step, graph_) != Method::ranked) continue;
            split_into_bits(out_, step.subject, layout_, *phase_);
            code_.barrier();
        }
    }

    void run_phase() {
        const Phase& phase = *phase_;
        const int stack = phase.stack, blocks = phase.count.x * round_up(phase.count.y, stack);
        share_among_items(out_, blocks, [&](const Expr& index) {
            const Expr n = cast(Type::u32, index);
            const Expr line = code_.let(Type::i32, "down", n / (phase.count.x * stack) * stack + n % stack);
            code_.declare(
                {column_, cast(Type::i32, n / stack % phase.count.x) * phase.block.x - phase.margin, true});
            code_.declare({row_, line * phase.block.y - phase.reach.y, true});
            code_.declare({x_, out_.x0 + column_, true});
            code_.declare({y_, out_.y0 + row_, true});
            code_.continue_if((ir::truth(stack > 1) && line >= phase.count.y) || x_ >= out_.width ||
                              y_ >= out_.y1 + phase.reach.y);
            run_block();
        });
    }

    void for_rows(const ir::Builder::LoopBody& body) { code_.unrolled("r", phase_->block.y, body); }

    void run_block() {
        const Phase& phase = *phase_;
        for (const Step& step : phase.steps) {
            if (step.kind == Step::Kind::load) fetch(step.subject);
        }
        for (const int value : phase.written) code_.declare({held(value)});
        for (const int value : phase.read) {
            code_.declare({held(value)});
            for_rows([&](const Expr& r) {
                plane(value).load(column_, row_ + r, 0, phase.block.x, held(value) + r * row_length(value));
            });
        }
        for (const Step& step : phase.steps) {
            if (step.kind == Step::Kind::load) unpack(step.subject);
            if (step.kind == Step::Kind::store) store(step.subject);
            if (step.kind != Step::Kind::compute) continue;
            code_.scope([&] { compute(step); });
            graph_.for_results(step.subject, [&](int, int value) { keep(value); });
        }
    }

    void keep(int value) {
        if (!layout_.planes.contains(value)) return;
        for_rows([&](const Expr& r) {
            plane(value).store(column_, row_ + r, held(value) + r * row_length(value));
        });
    }

    /// A run must not start left of the image, so a block that might is cut into several.
    int run_width() const { return std::gcd(phase_->block.x, phase_->margin); }

    void for_runs(int value, const std::function<void(const Run& run, int column, int row)>& visit) const {
        for (int row = 0, index = 0; row < phase_->block.y; ++row) {
            for (int column = 0; column < phase_->block.x; column += run_width())
                visit(Run(out_, value, {x_ + column, run_width(), index++}), column, row);
        }
    }

    void fetch(int value) {
        for_runs(value, [&](const Run& run, int column, int row) {
            run.declare();
            code_.when(ir::truth(phase_->margin == 0) || !lies_outside(x_ + column, out_.width),
                       [&] { run.fetch(nearest_inside(y_ + row, out_.height)); });
        });
    }

    void unpack(int value) {
        bool is_kept = false;
        for_runs(value, [&](const Run& run, int column, int row) {
            run.unpack(held(value) + (row * row_length(value) + column * out_.channels_of(value)));
            is_kept =
                !run.words().empty() && out_.type_of(value) != Type::f16 && layout_.planes.contains(value);
            if (is_kept) plane(value).store_words(column_ + column, row_ + row, run_width(), run.words());
        });
        if (!is_kept) keep(value);
    }

    void store(int value) {
        for_rows([&](const Expr& r) {
            code_.when(y_ + r < out_.y1, [&] {
                Run(out_, value, {x_, phase_->block.x}).store(y_ + r, held(value) + r * row_length(value));
            });
        });
    }

    /// Copies what the block's windows cover, and points at the block's first sample there.
    Expr copy_windows(int stage, int slot) {
        const Reach radius = radius_of(stage, slot), block = phase_->block;
        const int value = graph_.value_at(stage, slot), length = copied_length(*phase_, stage, slot);
        const int rows = block.y + 2 * radius.y;
        const Expr copy =
            code_.array(out_.type_of(value), out_.slot_name(stage, slot) + "_copy", rows * length);
        code_.unrolled("r", rows, [&](const Expr& r) {
            plane(value).load(column_, row_ + r - radius.y, radius.x, block.x + 2 * radius.x,
                              copy + r * length);
        });
        return copy + (radius.y * length + radius.x * out_.channels_of(value));
    }

    void compute(const Step& step) {
        const int stage = step.subject;
        const graph::Call& call = graph_.call(stage);
        const Method method = method_of(step, graph_);
        const int result = graph_.value_at(stage, call.op->results.front());
        if (method == Method::declared || method == Method::running)
            return compute_declared(out_, step, {layout_, *phase_, column_, row_}, held(result));
        if (method == Method::ranked)
            return compute_ranked(out_, stage, {layout_, *phase_, column_, row_}, held(result));
        std::map<int, Expr> copies;
        for_windows(step, [&](int slot, int) {
            if (method != Method::in_place) copies[slot] = copy_windows(stage, slot);
        });
        if (method == Method::pairs) return compute_pairs(stage, copies.begin()->second, result);
        for_rows([&](const Expr& r) {
            code_.unrolled("i", phase_->block.x, [&](const Expr& i) {
                Site site{.x = x_ + i, .y = y_ + r, .is_inside = false};
                // Columns with one value get one expression, so that the compiler computes it once.
                if (run_width() % call.repeats == 0)
                    site.run = (x_ & -call.repeats) / call.repeats + i / call.repeats;
                site.sample = [&](int value, int c) {
                    return held(value)[r * row_length(value) + i * out_.channels_of(value) + c];
                };
                site.reader = [&](int slot, int c) {
                    const int value = graph_.value_at(stage, slot);
                    return Exprs{method == Method::in_place
                                     ? plane(value).pixel(column_, row_) + c
                                     : copies.at(slot) + (r * copied_length(*phase_, stage, slot) +
                                                          i * out_.channels_of(value) + c)};
                };
                call_stage(out_, stage, site);
            });
        });
    }

    /// A pair has a sample from each half of the block, which is one row.
    void compute_pairs(int stage, const Expr& samples, int result) {
        const int apart = row_length(result) / 2;
        const int length = copied_length(*phase_, stage, graph_.call(stage).first_image());
        const auto input = [&](int right, int down) {
            return ir::call(Type::u32, "pair_of",
                            {samples[down * length + right], samples[down * length + right + apart]});
        };
        const Expr totals = code_.array(Type::u32, "totals", apart);
        compute_paired(out_, stage, {apart, input, totals});
        code_.unrolled("i", 2 * apart, [&](const Expr& i) {
            code_.store(held(result)[i], ir::call(Type::i32, "sample_of", {totals, i, apart, apart}));
        });
    }

    Writer& out_;
    ir::Builder& code_;
    const graph::Graph& graph_;
    Layout layout_;
    const Phase* phase_ = nullptr;
    /// The block's corner, in the tile and in the image.
    Expr column_ = ir::int_variable("column"), row_ = ir::int_variable("row");
    Expr x_ = ir::int_variable("x"), y_ = ir::int_variable("y");
};

constexpr plan::Schedule schedule_for(decltype(plan::Schedule::accepts) accepts,
                                      decltype(plan::Schedule::suits_size) suits_size) {
    return {.name = "tile",
            .accepts = accepts,
            .suits_size = suits_size,
            .has_anchor = false,
            .takes_any_window = true,
            .broken_budget = broken_budget,
            .choose_tile = choose_size,
            .launches = launches,
            .lower = [](Writer& out) { Lowering(out).run(); }};
}

}  // namespace
}  // namespace cloom::lower::tile

namespace cloom::schedules {

extern const plan::Schedule tile = lower::tile::schedule_for(lower::tile::accepts_large_windows, nullptr);
extern const plan::Schedule small_tile =
    lower::tile::schedule_for(lower::tile::accepts_windows, lower::tile::is_small);

}  // namespace cloom::schedules
