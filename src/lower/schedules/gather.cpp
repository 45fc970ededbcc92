// The schedule for a stage that reads anywhere, or far. Each read goes to memory, through the point stages
// that come before it, and the point stages after it run on its result.
#include "lower/access/sampling.hpp"
#include "lower/operators/operators.hpp"
#include "lower/operators/properties.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::lower::gather {
namespace {

using opdef::Role;

/// A row of a turned picture crosses many of the source's. In a CPU's tile of this width, the next row still
/// finds them in the cache.
constexpr int warp_tile_width = 512;

/// Whether the places that it samples come from other images, as in a warp.
bool is_warp(const graph::Call& call) {
    return call.op->has(Role::sampler) && call.op->has(Role::point);
}

/// Why the call's window keeps it apart from others, if it is small enough to fuse with them.
std::string_view wrap_obstacle(const graph::Call& call) {
    return call.small_windows && call.border() == Border::wrap
               ? "a wrapped border reads the far side of the image"
               : "";
}

std::string_view obstacle_after(const plan::Fusion& fusion) {
    const graph::Call& call = fusion.graph.call(fusion.stage);
    if (fusion.has_only_points) return {};
    if (call.op->has(Role::sampler)) return "a window would repeat the resampling";
    const std::string_view reason = wrap_obstacle(call);
    return reason.empty() ? "its window is too large to share a kernel with another window" : reason;
}

std::string_view obstacle_before(const plan::Fusion& fusion) {
    if (!fusion.is_read_in_window) return sampling_obstacle(fusion);
    const std::string_view reason = wrap_obstacle(fusion.graph.call(fusion.group.anchor));
    return reason.empty() ? "a large window would compute it again for each tap" : reason;
}

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    const bool warps = is_warp(graph.call(group.anchor));
    if (group.serial)
        group.tile_width = limits.is_cpu && warps ? warp_tile_width : plan::serial_tile_width(limits);
    if (!group.serial && warps) group.stack = limits.tuning.gather_stack;
}

/// A large picture has work-items to spare. Then each computes a run of neighbours, which share some of their
/// reads and places, and stores them in whole words.
bool suits_runs(const Shape& domain, const DeviceLimits& limits) {
    constexpr std::int64_t pixels_per_unit = 4096;
    return domain.width * domain.height * domain.batch >= pixels_per_unit * limits.compute_units;
}

bool accepts_runs(const graph::Call& call, const DeviceLimits& limits, const plan::Options& options) {
    if (options.serial || options.check || limits.tuning.gather_width == 1) return false;
    // A run spreads the reads of neighbouring work-items apart. That costs more than it saves unless they
    // are of single bytes, along a row.
    return call.op->has(Role::sampler) && !call.op->has(Role::window) && !is_warp(call) &&
           pixel_bytes(call.operands[call.first_image()].format) == 1;
}

void choose_run(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    choose_tile(group, graph, limits);
    const auto takes_words = [&](int index) {
        const graph::Value& value = graph.values[index];
        return value.aligned && !value.is_texture() && !graph.call(value.stage).planar;
    };
    if (std::ranges::all_of(group.outputs, takes_words)) group.tile_width = limits.tuning.gather_width;
}

plan::Launches launches(const plan::Grid& grid) {
    if (grid.group.serial) return grid.in_tiles(grid.serial_rows(0));
    if (!grid.call.op->has(Role::sampler)) return grid.in_tiles(1);
    // What a sampler works out for a column serves all its rows. Its reads wait longer than a patch's, so it
    // needs twice the work-items to hide that.
    return grid.in_tiles(
        std::clamp<std::int64_t>(grid.rows_while_busy() / 2, 1, grid.limits.tuning.gather_rows));
}

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          group_(out.group),
          call_(out.graph.call(group_.anchor)),
          sampling_(out, lanes()) {}

    void run() {
        define_operators(out_, {[&](int stage, int slot) { return sampling_.reader(stage, slot); },
                                lanes() != Sampling::Lanes::none});
        if (checks_property()) declare_extent(out_);
        out_.kernel("gather", [&] {
            place_tile();
            sampling_.pack();
            if (!group_.serial && group_.tile_width > 1) return compute_runs();
            const Expr x1 = group_.serial ? min(out_.x0 + out_.tile, out_.width) : out_.x0 + 1;
            code_.loop("y", {out_.y0, out_.y1, group_.stack}, [&](const Expr& y) {
                if (splits_rows()) return compute_split_row(x1, y);
                code_.loop("x", {out_.x0, x1, 1, hint(runs_in_lanes())},
                           [&](const Expr& x) { compute_pixel(x, y, is_interior(x, y)); });
            });
        });
    }

private:
    bool has_lanes() const {
        const bool has_texture =
            std::ranges::any_of(group_.stages, [&](int stage) { return out_.graph.has_texture(stage); });
        return group_.serial && out_.limits.is_cpu && !group_.checked &&
               out_.limits.tuning.gather_lanes > 1 && !has_texture;
    }

    /// A sampler is probed only if its places are plain sums of the position. With tables or other images
    /// they are not, and in a user's operator `guarded_column` hides that they are.
    bool splits_rows() const {
        const opdef::Definition& op = *call_.op;
        if (!has_lanes() || op.has(Role::window) == op.has(Role::sampler)) return false;
        return op.has(Role::window) || (op.builtin && !op.has(Role::table) && !op.has(Role::point));
    }

    /// LLVM would leave the loop scalar for its scattered loads, although the arithmetic outweighs them.
    bool runs_in_lanes() const {
        const bool reads_branch = call_.border() != Border::replicate && call_.border() != Border::constant;
        return has_lanes() && !reads_branch && !call_.op->has(Role::window);
    }

    Sampling::Lanes lanes() const {
        using enum Sampling::Lanes;
        if (splits_rows() || (has_lanes() && call_.op->mentions("ALONG_A_ROW"))) return interior;
        return runs_in_lanes() ? whole_row : none;
    }

    ir::Hint hint(bool in_lanes) const {
        return {in_lanes ? ir::Hint::Kind::vectorize : ir::Hint::Kind::none, out_.limits.tuning.gather_lanes};
    }

    bool checks_property() const {
        return group_.checked && call_.op->has(Role::window) &&
               call_.slot(call_.first_image()).combines != opdef::Combination::none;
    }

    void place_tile() {
        const int stack = group_.stack;
        if (stack == 1) return out_.place_tile();
        const Expr place = code_.let("place", cast(Type::u32, out_.item) / stack);
        const Expr across = code_.let("across", cast(Type::u32, out_.width - 1) / out_.tile + 1);
        out_.place_tile(ir::vector_of(
            Type::i32, {place % across * out_.tile, place / across * out_.rows * stack + out_.item % stack}));
    }

    void compute_runs() {
        const ir::Range rows{out_.y0, out_.y1, group_.stack, ir::not_unrolled};
        code_.when(
            out_.x0 + out_.tile <= out_.width,
            [&] { code_.loop("y", rows, [&](const Expr& y) { compute_run(y); }); },
            [&] {
                code_.loop("y", rows, [&](const Expr& y) {
                    code_.loop("x", {out_.x0, out_.width, 1, ir::not_unrolled},
                               [&](const Expr& x) { compute_pixel(x, y, ir::truth(false)); });
                });
            });
    }

    void compute_run(const Expr& y) {
        std::map<int, Expr> runs;
        for (const int value : group_.outputs) {
            runs[value] = code_.array(out_.type_of(value), out_.value_name(value) + "_samples",
                                      group_.tile_width * out_.channels_of(value));
        }
        code_.unrolled("i", group_.tile_width, [&](const Expr& i) {
            Pixel pixel(out_, code_.let("x", out_.x0 + i), y);
            compute_stages(pixel, ir::truth(false));
            for (const int value : group_.outputs) {
                for (int c = 0, channels = out_.channels_of(value); c < channels; ++c)
                    code_.store(runs[value][i * channels + c], pixel.site.sample(value, c));
            }
        });
        for (const int value : group_.outputs) Run(out_, value).store(y, runs[value], true);
    }

    /// The row's interior runs in lanes, with no border, so its loads can be whole vectors.
    void compute_split_row(const Expr& x1, const Expr& y) {
        const Expr first = code_.var(Type::i32, "first", out_.x0), end = code_.var(Type::i32, "end", x1);
        call_.op->has(Role::window) ? narrow_to_radius(first, end, y) : narrow_by_probing(first, end, y);
        code_.loop("x", {first, end, 1, hint(true)},
                   [&](const Expr& x) { compute_pixel(x, y, ir::truth(true)); });
        const Expr skipped = code_.let("skipped", max(end - first, 0));
        code_.loop("i", {out_.x0, x1 - skipped, 1, {ir::Hint::Kind::vectorize, 1}}, [&](const Expr& i) {
            compute_pixel(code_.let("x", i + select(i < first, 0, skipped)), y, ir::truth(false));
        });
    }

    void narrow_to_radius(const Expr& first, const Expr& end, const Expr& y) {
        for_windows([&](const Expr& across, const Expr& down) {
            code_.store(first, max(first, across));
            code_.store(end, select(y >= down && y + down < out_.height, min(end, out_.width - across), 0));
        });
    }

    /// Runs the anchor along the row only to see where its reads leave the image. Nothing uses its results,
    /// so the compiler keeps just the coordinates.
    void narrow_by_probing(const Expr& first, const Expr& end, const Expr& y) {
        const Expr x1 = code_.let("x1", end), middle = code_.let("middle", first + (end - first) / 2);
        code_.loop("x", {out_.x0, x1, 1, {ir::Hint::Kind::vectorize, 0}}, [&](const Expr& x) {
            const Expr escapes = code_.var(Type::i32, "escapes", 0);
            Pixel pixel(out_, x, y);
            pixel.site.reader = [&](int slot, int c) {
                return sampling_.reader_fields(pixel.site, out_.group.anchor, slot, c, false,
                                               address_of(escapes));
            };
            pixel.compute(group_.anchor);
            code_.store(first, max(first, select(not_equal(escapes, 0) & (x < middle), x + 1, 0)));
            code_.store(end, min(end, select(not_equal(escapes, 0) & (x >= middle), x, x1)));
        });
    }

    void compute_pixel(const Expr& x, const Expr& y, const Expr& is_interior) {
        Pixel pixel(out_, x, y);
        compute_stages(pixel, is_interior);
        for (const int stage : group_.stages) pixel.store(stage);
    }

    void compute_stages(Pixel& pixel, const Expr& is_interior) {
        for (const int stage : group_.stages) {
            if (sampling_.is_sampled(stage)) continue;
            stage == group_.anchor ? compute_anchor(pixel, is_interior) : pixel.compute(stage);
        }
    }

    /// Gives the radius of each.
    void for_windows(const std::function<void(const Expr& across, const Expr& down)>& visit) const {
        out_.graph.for_inputs(group_.anchor, [&](int slot, int) {
            if (call_.slot(slot).role == Role::window)
                visit(sampling_.radius(slot).lane(0), sampling_.radius(slot).lane(1));
        });
    }

    /// Whether all windows at the pixel lie in the image, so that their reads need no border.
    Expr is_interior(const Expr& x, const Expr& y) const {
        Expr holds = ir::truth(call_.op->has(Role::window));
        for_windows([&](const Expr& across, const Expr& down) {
            holds = holds && x >= across && y >= down && x + across < out_.width && y + down < out_.height;
        });
        return holds;
    }

    void compute_anchor(Pixel& pixel, const Expr& is_interior) {
        Site& site = pixel.site;
        const auto compute = [&](bool interior) {
            site.reader = [&, interior](int slot, int c) {
                // Beside a window, a sampler may still read anywhere.
                const bool is_bounded = call_.slot(slot).role == Role::window || splits_rows();
                return sampling_.reader_fields(site, out_.group.anchor, slot, c, interior && is_bounded);
            };
            call_stage(out_, group_.anchor, site);
        };
        pixel.prepare(group_.anchor);
        code_.when(is_interior, [&] { compute(true); }, [&] { compute(false); });
        if (checks_property()) check_property(out_, site);
    }

    Writer& out_;
    ir::Builder& code_;
    const plan::Group& group_;
    const graph::Call& call_;
    Sampling sampling_;
};

constexpr plan::Schedule schedule_for(decltype(plan::Schedule::accepts) accepts,
                                      decltype(plan::Schedule::suits_size) suits_size,
                                      decltype(plan::Schedule::choose_tile) choose) {
    return {.name = "gather",
            .accepts = accepts,
            .suits_size = suits_size,
            .obstacle_after = obstacle_after,
            .obstacle_before = obstacle_before,
            .choose_tile = choose,
            .launches = launches,
            .lower = [](Writer& out) { Lowering(out).run(); }};
}

}  // namespace
}  // namespace cloom::lower::gather

namespace cloom::schedules {

extern const plan::Schedule gather = lower::gather::schedule_for(
    [](const graph::Call&, const DeviceLimits&, const plan::Options&) { return true; }, nullptr,
    lower::gather::choose_tile);
extern const plan::Schedule gather_in_runs = lower::gather::schedule_for(
    lower::gather::accepts_runs, lower::gather::suits_runs, lower::gather::choose_run);

}  // namespace cloom::schedules
