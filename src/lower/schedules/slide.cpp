// The schedule for a large window that is a sum, an extreme or a median, with the point stages after it. It
// never calls the operator's function: the header has said what that gives, so neighbouring windows can share
// their work.
#include "base/samples.hpp"
#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/calls.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/operators/operators.hpp"
#include "lower/operators/properties.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::lower::slide {
namespace {

using graph::Slide;
using opdef::Combination;

/// Neighbours that share the middle of their windows. A block must be shorter than the window, and a GPU has
/// registers for the longest only where it packs sums of bytes.
constexpr int short_block = 8, long_block = 16, longest_block = 32;
/// Each work-item of a median has a histogram in local memory, of 256 counts of 16 bits.
constexpr int histogram_words = 128, most_histograms = 32;
/// Down the columns, a GPU's work-item takes one word of bytes. Its tile grows taller while each compute
/// unit keeps so many work-items, until the window's first rows are a small part of it.
constexpr int column_tile_width = 4, columns_per_unit = 1280, tallest_column = 128;
/// The loads of so many rows are under way at once on a GPU.
constexpr int rows_in_flight = 8;
/// `EACH_SAMPLE` in slide.cl runs on to a multiple of this.
constexpr int padded_samples = 128;

/// A CPU finds the medians of windows with such sides by bisection. A sorting network is faster for smaller
/// ones.
constexpr int smallest_bisected = 7, largest_bisected = graph::long_slide - 1;

bool can_bisect(const graph::Call& call) {
    if (!call.op->has(opdef::Role::window) || call.slot(call.first_image()).combines != Combination::median)
        return false;
    const graph::Operand& window = call.operands[call.first_image()];
    const int side = std::max(window.span.x, window.span.y);
    return side >= smallest_bisected && side <= largest_bisected && size_of(window.type) <= 4 &&
           window.format.type != Type::f16;
}

/// The work-items in a median's work-group. They take half of the local memory at most.
int histograms_in(const plan::Group& group, const DeviceLimits& limits) {
    const std::uint64_t room = limits.local_memory_bytes / 2 / (histogram_words * sizeof(std::uint32_t));
    return group.serial ? 1 : static_cast<int>(std::min<std::uint64_t>(room, most_histograms));
}

bool accepts(const graph::Call& call, const DeviceLimits& limits, const plan::Options& options) {
    if (options.check || call.planar) return false;
    if (options.serial && limits.is_cpu && can_bisect(call)) return true;
    return call.slide == Slide::taps ? options.serial && limits.is_cpu : call.slide != Slide::none;
}

std::string_view obstacle_after(const plan::Fusion& fusion) {
    if (!fusion.has_only_points) return "its window is too large to share a kernel with another window";
    const graph::Graph& graph = fusion.graph;
    bool fits = true;
    for (const int other : fusion.group.stages) {
        fits = fits && graph.call(other).works_on_samples() && !graph.has_texture(other);
        graph.for_inputs(other, [&](int slot, int value) {
            const int producer = graph.values[value].stage;
            fits =
                fits && (graph.call(other).slot(slot).role == opdef::Role::table ||
                         producer == fusion.stage || std::ranges::count(fusion.group.stages, producer) != 0);
        });
    }
    return fits ? "" : "only steps on its own samples fuse after a long window";
}

std::string_view obstacle_before(const plan::Fusion&) {
    return "a large window would compute it again for each tap";
}

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    const graph::Call& call = graph.call(group.anchor);
    const graph::Operand& window = call.operands[call.first_image()];
    const bool is_sum = call.slot(call.first_image()).combines == Combination::sum;
    // Its long work-items keep whole lines, which no GPU has room for.
    group.serial = group.serial && limits.is_cpu;
    if (call.slide == Slide::median && !(group.serial && can_bisect(call))) {
        // Its work-item takes one column of samples.
        group.flat = true;
        group.block = group.tile_width = 1;
        return;
    }
    group.flat = call.slide == Slide::down;
    const bool has_room = group.serial || (is_sum && pixel_bytes(window.format) == 1);
    const bool is_long = std::max(window.span.x, window.span.y) >= graph::long_slide;
    group.block = !is_long ? short_block : has_room ? longest_block : long_block;
    // A sum can drop the row that leaves it, so it needs no blocks.
    if (group.flat && is_sum) group.block = 1;
    if (group.serial) {
        // Three lines across, or a block of rows down, should stay in the first cache.
        const int bytes = pixel_bytes(call.operands[call.op->results.front()].format);
        group.tile_width =
            plan::serial_tile_width(limits) / ((group.flat ? group.block > 1 : bytes > 2) ? 2 : 1);
    } else {
        group.tile_width = group.flat ? column_tile_width : group.block;
    }
}

plan::Launches launches(const plan::Grid& grid) {
    const plan::Group& group = grid.group;
    if (group.flat && group.block > 1) return grid.in_tiles(group.block);
    const int reach = group.flat ? grid.call.operands[grid.call.first_image()].radius.y : 0;
    if (group.serial) return grid.in_tiles(grid.serial_rows(reach));
    if (!group.flat) return grid.in_tiles(1);
    const std::int64_t while_busy =
        grid.tile_rows / (std::int64_t{columns_per_unit} * grid.limits.compute_units);
    plan::Launches launches =
        grid.in_tiles(std::min<std::int64_t>(std::max<std::int64_t>(while_busy, 2 + reach), tallest_column));
    if (grid.call.slide == Slide::median)
        launches.list[0].group_size =
            std::min<std::size_t>(grid.group_size, histograms_in(group, grid.limits));
    return launches;
}

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          group_(out.group),
          call_(out.graph.call(group_.anchor)),
          window_(call_.slot(call_.first_image())),
          border_(out, group_.anchor),
          source_(out.graph.value_at(group_.anchor, call_.first_image())),
          result_(out.graph.value_at(group_.anchor, call_.op->results.front())),
          channels_(out.channels_of(source_)),
          combiner_(call_),
          total_type_(group_.serial || size_of(combiner_.type()) == 4 ? combiner_.type() : Type::i32),
          extent_(declare_extent(out)) {}

    void run() {
        define_operators(out_, {.with_anchor = false});
        define_terms();
        out_.use_library("registers.cl");
        out_.use_library("slide.cl");
        out_.kernel("slide", [&] {
            if (!group_.flat) return slide_across();
            call_.slide == Slide::median ? slide_histogram() : slide_down();
        });
    }

private:
    Expr columns_before() const { return extent_.lane(0); }
    Expr rows_before() const { return extent_.lane(1); }
    Expr window_width() const { return extent_.lane(2); }
    Expr window_height() const { return extent_.lane(3); }
    Expr window_columns() const { return ir::vector_of(Type::i32, {columns_before(), window_width()}); }

    /// What slide.cl is written in.
    void define_terms() {
        const Expr a = ir::variable(total_type_, "a"), b = ir::variable(total_type_, "b");
        const Expr i = ir::int_variable("i"), n = ir::int_variable("n");
        const bool sums_bytes = window_.combines == Combination::sum && out_.type_of(source_) == Type::u8;
        code_.define(ir::Alias{"Sample", out_.type_of(source_)});
        code_.define(ir::Alias{"Total", total_type_});
        code_.function({total_type_, "combine", {a, b}}, [&] { code_.give(combiner_.of(a, b)); });
        code_.function({Type::i32, "border", {i, n}}, [&] { code_.give(border_.source_of(i, n)); });
        code_.define(ir::Macro{"IDENTITY", combiner_.identity()});
        code_.define(ir::Enumerator{"BLOCK", group_.block});
        code_.define(ir::Enumerator{"CHANNELS", channels_});
        code_.define(ir::Enumerator{"LONGEST", graph::longest_slide});
        code_.define(ir::Enumerator{"ALIGNED", out_.graph.values[source_].aligned ? 1 : 0});
        code_.define(ir::Enumerator{"SUMS_BYTES", sums_bytes ? 1 : 0});
        const Type sample = out_.type_of(source_), key = is_float(sample) ? Type::i32 : sample;
        code_.define(ir::Alias{"Key", key});
        code_.define(ir::Macro{"LEAST_KEY", least_of(key)});
        code_.define(ir::Macro{"SAMPLE_IS_FLOAT", Expr(is_float(sample) ? 1 : 0)});
        code_.define(ir::Enumerator{"LARGEST_BISECTED", largest_bisected});
        code_.define(ir::Enumerator{"HISTOGRAMS", histograms_in(group_, out_.limits)});
    }

    Expr pixels_in_tile() const { return min(out_.tile, out_.width - out_.x0); }

    void for_each_sample(const ir::Builder::LoopBody& body) {
        if (group_.serial) return code_.loop("i", {0, pixels_in_tile() * channels_}, body);
        code_.unrolled("i", out_.tile * channels_, body);
    }

    /// Runs the point stages on row `y`, whose sample `i` is `total(i)`, and stores what the group must.
    void finish_row(const Expr& y, const std::function<Expr(const Expr&)>& total) {
        std::map<int, Expr> rows, held;
        for (const int value : group_.outputs) {
            const std::string name = out_.value_name(value) + "_row";
            rows[value] = group_.serial
                              ? code_.let(name, row_pointer(out_, value, y) + out_.x0 * channels_)
                              : code_.array(out_.type_of(value), name, group_.tile_width * channels_);
        }
        const Site site{.sample = [&](int value, int) { return held.at(value); },
                        .single_sample = true,
                        .is_inside = group_.serial};
        for_each_sample([&](const Expr& i) {
            held[result_] = code_.let(out_.type_of(result_), out_.value_name(result_), total(i));
            for (const int stage : group_.stages) {
                if (stage == group_.anchor) continue;
                out_.graph.for_results(stage, [&](int, int value) {
                    held[value] = code_.var(out_.type_of(value), out_.value_name(value));
                });
                call_stage(out_, stage, site);
            }
            for (const int value : group_.outputs) store_sample(out_, rows.at(value), i, held.at(value));
        });
        if (group_.serial) return;
        for (const int value : group_.outputs) Run(out_, value).store(y, rows.at(value));
    }

    void slide_across() {
        const Expr reach = max(columns_before(), window_width() - columns_before() + 2 * group_.block);
        out_.place_tile(group_.serial ? Expr()
                                      : ir::call({Type::i32, 2}, "place_edges_first",
                                                 {out_.item, out_.items, out_.width, reach, out_.rows}));
        const Expr columns = window_columns();
        code_.loop("y", {out_.y0, out_.y1}, [&](const Expr& y) {
            const Expr totals = declare_line("totals", group_.tile_width * channels_);
            if (call_.slide == Slide::taps) {
                combine_taps(y, totals);
            } else if (call_.slide == Slide::across) {
                code_.evaluate(ir::call({}, group_.serial ? "slide_line" : "slide_block",
                                        {row_pointer(out_, source_, y), out_.x0, out_.width, columns,
                                         border_.outside(), totals}));
            } else {
                const Expr lines =
                    code_.array(row_pointer(out_, source_, y)->type, "lines", largest_bisected);
                for_window_rows(y, [&](const Expr& r, const Expr& line) { code_.store(lines[r], line); });
                code_.evaluate(ir::call(
                    {}, "bisect_medians",
                    {lines, window_height(), out_.x0, out_.width, columns, border_.outside(), totals}));
            }
            finish_row(y, [&](const Expr& i) { return totals[i]; });
        });
    }

    Expr declare_line(std::string name, int samples) {
        return code_.declare(
            {.variable = ir::variable(total_type_, std::move(name), {samples}), .alignment = cache_line});
    }

    /// Gives `body` each row of the window at `y`.
    void for_window_rows(const Expr& y, const std::function<void(const Expr& r, const Expr& line)>& body) {
        code_.loop("r", {0, window_height()},
                   [&](const Expr& r) { body(r, line_at(y - rows_before() + r)); });
    }

    /// A row outside a constant border is null.
    Expr line_at(const Expr& y) {
        const Expr row = code_.let("row", border_.source_of(y, out_.height));
        return code_.let("line", select(row < 0, 0, row_pointer(out_, source_, row)));
    }

    /// A window moves down its column. Its histogram gains a row before each median, and then loses one.
    void slide_histogram() {
        const Expr words = code_.array(in_space(ir::Space::local, Type::u32), "words",
                                       histogram_words * histograms_in(group_, out_.limits));
        out_.place_tile();
        const int channels = out_.graph.values[source_].format.shape.channels;
        const Expr histogram = address_of(code_.var(ir::named("Histogram"), "histogram"));
        code_.evaluate(ir::call({}, "start_histogram", {histogram, words}));
        const auto count_row = [&](const Expr& y, int change) {
            code_.scope([&] {
                code_.evaluate(
                    ir::call({}, "count_row",
                             {histogram, line_at(y), out_.x0 / channels, channels, out_.x0 % channels,
                              out_.width / channels, window_columns(), border_.outside(), change}));
            });
        };
        code_.loop("y", {out_.y0 - window_height() + 1, out_.y1}, [&](const Expr& y) {
            count_row(y - rows_before() + window_height() - 1, 1);
            code_.continue_if(y < out_.y0);
            Expr median = code_.let(
                "median", ir::call(Type::i32, "find_median", {histogram, window_width() * window_height()}));
            finish_row(y, [&](const Expr&) { return median; });
            count_row(y - rows_before(), -1);
        });
    }

    /// It skips the tap if its weight is 0.
    Expr take_weight(const Expr& tap) {
        if (window_.weights < 0) return 1;
        const int table = out_.graph.value_at(group_.anchor, window_.weights);
        const Expr columns =
            code_.let("columns", out_.argument(Binding::Kind::width, table) * out_.channels_of(table));
        const Expr index =
            code_.let("tap", min(tap, columns * out_.argument(Binding::Kind::height, table) - 1));
        const Expr row = cast(read_only(global_pointer(stored_type(out_.type_of(table)))),
                              table_row(out_, table, index / columns));
        const Expr weight = code_.let("weight", load_sample(row, index % columns));
        code_.continue_if(equal(weight, 0));
        return weight;
    }

    /// Each pixel still takes its taps row by row, so a float sum has the function's bits.
    void combine_taps(const Expr& y, const Expr& totals) {
        const Expr pixels = code_.let("pixels", pixels_in_tile());
        const Expr held =
            declare_line("held", (group_.tile_width + graph::longest_slide) * channels_ + padded_samples);
        const ir::Range samples{0, (pixels * channels_ + (padded_samples - 1)) & -padded_samples};
        code_.loop("i", samples, [&](const Expr& i) { code_.store(totals[i], combiner_.identity()); });
        for_window_rows(y, [&](const Expr& r, const Expr& line) {
            code_.evaluate(ir::call({}, "load_line",
                                    {line, out_.x0 - columns_before(), pixels + window_width() - 1,
                                     out_.width, border_.outside(), held}));
            code_.loop("k", {0, window_width()}, [&](const Expr& k) {
                const Expr weight = take_weight(r * window_width() + k);
                code_.loop("i", samples, [&](const Expr& i) {
                    code_.store(totals[i], combiner_.with_tap(totals[i], weight, (held + k * channels_)[i]));
                });
            });
        });
    }

    /// Combines a row, which may lie outside the image, into `run_`, or takes it out of a sum that it
    /// `leaves`.
    void take_row(const Expr& y, bool is_interior = false, bool leaves = false) {
        const Expr may_be_outside = ir::truth(!is_interior && border_.is_constant());
        code_.scope([&] {
            const Expr row = code_.let("row", is_interior ? y : border_.source_of(y, out_.height));
            const Expr samples = load_row(select(may_be_outside, max(row, 0), row));
            for_each_sample([&](const Expr& i) {
                const Expr sample =
                    cast(total_type_, select(may_be_outside && row < 0, border_.outside(), samples[i]));
                code_.store(run_[i], combiner_.of(run_[i], leaves ? -sample : sample));
            });
        });
    }

    Expr load_row(const Expr& row) {
        if (group_.serial) return code_.let("samples", row_pointer(out_, source_, row) + out_.x0);
        Expr samples = code_.array(out_.type_of(source_), "samples", group_.tile_width);
        const Run run(out_, source_);
        run.declare();
        run.fetch(row);
        run.unpack(samples);
        return samples;
    }

    void start_run() {
        for_each_sample([&](const Expr& i) { code_.store(run_[i], combiner_.identity()); });
    }

    void slide_down() {
        out_.place_tile();
        top_ = code_.let("top", out_.y0 - rows_before());
        run_ = code_.array(total_type_, "run", group_.tile_width);
        start_run();
        // In the interior nothing branches, so the loads of several rows can be under way at once.
        code_.when(
            top_ >= 0 && top_ + out_.rows + window_height() <= out_.height, [&] { walk_window(true); },
            [&] { walk_window(false); });
        if (group_.block > 1) finish_block();
    }

    /// Combines the first window, or the middle that a block's windows share. A sum then moves on by itself.
    void walk_window(bool is_interior) {
        const auto unrolled_by = [&](int rows) {
            return is_interior && !group_.serial ? ir::Hint{ir::Hint::Kind::unroll, rows} : ir::Hint();
        };
        const bool has_blocks = group_.block > 1;
        code_.loop("k", {has_blocks ? group_.block : 0, window_height(), 1, unrolled_by(rows_in_flight)},
                   [&](const Expr& k) { take_row(top_ + k, is_interior); });
        if (has_blocks) return;
        code_.loop("y", {out_.y0, out_.y1, 1, unrolled_by(rows_in_flight / 2)}, [&](const Expr& y) {
            finish_row(y, [&](const Expr& i) { return run_[i]; });
            take_row(top_ + y - out_.y0, is_interior, true);
            take_row(top_ + y - out_.y0 + window_height(), is_interior);
        });
    }

    /// The windows of a block of rows share the middle that `run_` holds. Each adds the end of the first
    /// block and the start of the last.
    void finish_block() {
        const ir::Hint hint = group_.serial ? ir::Hint() : ir::fully_unrolled;
        const Expr heads =
            code_.declare({ir::variable(total_type_, "heads", {group_.block, group_.tile_width})});
        code_.loop("k", {group_.block - 1, -1, -1, hint}, [&](const Expr& k) {
            take_row(top_ + k);
            for_each_sample([&](const Expr& i) { code_.store(heads[k][i], run_[i]); });
        });
        start_run();
        code_.loop("k", {0, group_.block, 1, hint}, [&](const Expr& k) {
            const Expr y = code_.let("y", out_.y0 + k);
            code_.when(y < out_.y1, [&] {
                finish_row(y, [&](const Expr& i) { return combiner_.of(heads[k][i], run_[i]); });
            });
            take_row(top_ + window_height() + k);
        });
    }

    Writer& out_;
    ir::Builder& code_;
    const plan::Group& group_;
    const graph::Call& call_;
    const opdef::Slot& window_;
    BorderRule border_;
    int source_;
    int result_;
    int channels_;
    Combiner combiner_;
    /// A GPU's registers have 32 bits.
    Type total_type_;
    Expr extent_;
    /// Down the columns: the first row of the tile's first window, and each column's running result.
    Expr top_, run_;
};

}  // namespace
}  // namespace cloom::lower::slide

namespace cloom::schedules {

extern const plan::Schedule slide{.name = "slide",
                                  .accepts = lower::slide::accepts,
                                  .obstacle_after = lower::slide::obstacle_after,
                                  .obstacle_before = lower::slide::obstacle_before,
                                  .choose_tile = lower::slide::choose_tile,
                                  .launches = lower::slide::launches,
                                  .lower = [](lower::Writer& out) { lower::slide::Lowering(out).run(); }};

}  // namespace cloom::schedules
