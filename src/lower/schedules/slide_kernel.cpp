#include "lower/schedules/slide_kernel.hpp"

#include "base/samples.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/calls.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/operators/operators.hpp"
#include "lower/schedules/slide_taps.hpp"

#include <algorithm>

namespace cloom::lower::slide {
namespace {

using graph::Slide;
using opdef::Combination;

/// The loads of so many rows are under way at once on a GPU.
constexpr int rows_in_flight = 8;

class Lowering : SlidingWindow {
public:
    explicit Lowering(Writer& out) : SlidingWindow(out) {}

    void run() {
        define_operators(out_, {.with_anchor = false});
        define_terms();
        if (last_ != group_.anchor)
            out_.declare(box_rows_->type, box_rows_->name,
                         {Binding::Kind::extent, last_, out_.graph.call(last_).first_image()});
        if (!other_inputs().empty()) one_ = out_.declare(Type::i32, "one", {Binding::Kind::one});
        out_.use_library("registers.cl");
        out_.use_library("lanes.cl");
        out_.use_library("slide.cl");
        if (window_.combines == Combination::median) out_.use_library("slide_medians.cl");
        out_.kernel("slide", [&] {
            if (last_ != group_.anchor) return slide_box();
            if (call_.slide == Slide::median) return group_.serial ? slide_columns() : slide_histogram();
            group_.flat ? slide_down() : slide_across();
        });
    }

private:
    /// What slide.cl is written in.
    void define_terms() {
        const Expr a = ir::variable(total_type_, "a"), b = ir::variable(total_type_, "b");
        const Expr i = ir::int_variable("i"), n = ir::int_variable("n");
        const bool sums_bytes = window_.combines == Combination::sum && out_.type_of(source_) == Type::u8;
        code_.define(ir::Alias{"Sample", out_.type_of(source_)});
        code_.define(ir::Alias{"Stored", stored_type(out_.type_of(source_))});
        code_.define(ir::Alias{"Total", total_type_});
        const Expr line = ir::variable(read_only(global_pointer(stored_type(out_.type_of(source_)))), "line");
        code_.function({out_.type_of(source_), "read_sample", {line, i}},
                       [&] { code_.give(load_sample(line, i)); });
        code_.function({total_type_, "combine", {a, b}}, [&] { code_.give(combiner_.of(a, b)); });
        code_.function({Type::i32, "border", {i, n}}, [&] { code_.give(border_.source_of(i, n)); });
        code_.define(ir::Macro{"IDENTITY", combiner_.identity()});
        code_.define(ir::Enumerator{"BLOCK", group_.block});
        code_.define(ir::Enumerator{"CHANNELS", channels_});
        code_.define(ir::Enumerator{"LONGEST", graph::longest_slide});
        code_.define(ir::Enumerator{"ALIGNED", out_.graph.values[source_].aligned ? 1 : 0});
        code_.define(ir::Enumerator{"SUMS_BYTES", sums_bytes ? 1 : 0});
        const Type sample = out_.type_of(source_), key = is_float(sample) ? Type::i32 : sample;
        code_.define(ir::Macro{"Scalar", ir::int_variable("uint")});
        code_.define(ir::Macro{"LANES", Expr(std::clamp(out_.limits.vector_bytes, 16, 64) / 4)});
        code_.define(ir::Alias{"Key", key});
        code_.define(ir::Macro{"LEAST_KEY", least_of(key)});
        code_.define(ir::Macro{"SAMPLE_IS_FLOAT", Expr(is_float(sample) ? 1 : 0)});
        code_.define(ir::Enumerator{"LARGEST_BISECTED", largest_bisected});
        code_.define(ir::Enumerator{"HISTOGRAMS", histograms_in(out_.limits)});
        code_.define(ir::Enumerator{"LARGEST_MEDIAN", graph::largest_median});
    }

    void for_each_sample(const ir::Builder::LoopBody& body) {
        if (group_.serial) return code_.loop("i", {0, pixels_in_tile() * channels_}, body);
        code_.unrolled("i", out_.tile * channels_, body);
    }

    /// The images that the point stages read from memory. Only a CPU's have any.
    std::vector<int> other_inputs() const {
        std::vector<int> values;
        for (const int stage : group_.stages) {
            out_.graph.for_inputs(stage, [&](int slot, int value) {
                if (out_.graph.call(stage).slot(slot).role == opdef::Role::point &&
                    std::ranges::count(group_.inputs, value) != 0 && std::ranges::count(values, value) == 0)
                    values.push_back(value);
            });
        }
        return values;
    }

    /// Runs the point stages on row `y`, whose sample `i` is `total(i)`, and stores what the group must. With
    /// a `channel`, that is done for its samples alone, and `i` counts those.
    void finish_row(const Expr& y, const std::function<Expr(const Expr&)>& total,
                    const std::optional<Expr>& channel = {}) {
        std::map<int, Expr> rows, held;
        for (const int value : group_.outputs) {
            const std::string name = out_.value_name(value) + "_row";
            rows[value] = group_.serial
                              ? code_.let(name, row_pointer(out_, value, y) + out_.x0 * channels_)
                              : code_.array(out_.type_of(value), name, group_.tile_width * channels_);
        }
        const std::vector<int> others = other_inputs();
        for (const int value : others)
            rows[value] =
                code_.let(out_.value_name(value) + "_row", row_pointer(out_, value, y) + out_.x0 * channels_);
        const Site site{.sample = [&](int value, int) { return held.at(value); },
                        .single_sample = true,
                        .is_inside = group_.serial};
        const auto finish_sample = [&](const Expr& i) {
            const Expr place = channel ? i * channels_ + *channel : i;
            held[result_] = code_.let(out_.type_of(result_), out_.value_name(result_), total(i));
            for (const int value : others)
                held[value] = code_.let(out_.type_of(value), out_.value_name(value),
                                        load_sample(rows.at(value), place));
            if (!others.empty()) pin_loads(out_, i, one_);
            for (const int stage : group_.stages) {
                if (stage == group_.anchor || stage == last_) continue;
                out_.graph.for_results(stage, [&](int, int value) {
                    held[value] = code_.var(out_.type_of(value), out_.value_name(value));
                });
                call_stage(out_, stage, site);
            }
            for (const int value : group_.outputs) store_sample(out_, rows.at(value), place, held.at(value));
        };
        channel ? code_.loop("i", {0, pixels_in_tile()}, finish_sample) : for_each_sample(finish_sample);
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
            const Expr totals = declare_line(total_type_, "totals", group_.tile_width * channels_);
            if (call_.slide == Slide::taps || call_.slide == Slide::taps_down) {
                combine_taps(*this, y, totals);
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

    /// The columns are summed first. Each of those sums gains a row before a row of boxes, and then loses
    /// one.
    void slide_box() {
        out_.place_tile();
        const BorderRule border(out_, last_);
        const Expr pixels = code_.let("pixels", pixels_in_tile()),
                   count = code_.let("count", pixels + window_width() - 1);
        const Expr sums = declare_line(Type::u32, "sums", longest_line()),
                   running = declare_line(Type::u32, "running", longest_line());
        const Expr height = box_rows_.lane(3), first = code_.let("first", out_.y0 - height + 1);
        code_.loop("i", {0, count * channels_ + padded_samples},
                   [&](const Expr& i) { code_.store(sums[i], 0); });
        code_.loop("y", {first, out_.y1}, [&](const Expr& y) {
            const Expr above = code_.let("above", y - box_rows_.lane(1) - 1);
            const auto line = [&](const char* name, const Expr& row) {
                return code_.let(name, row_pointer(out_, source_, border.source_of(row, out_.height)));
            };
            code_.evaluate(
                ir::call({}, "move_sums",
                         {line("gained", above + height), line("lost", above), select(y > out_.y0, -1, 0),
                          out_.x0 - columns_before(), count, out_.width, sums}));
            code_.continue_if(y < out_.y0);
            code_.evaluate(ir::call({}, "sum_along", {sums, count, running}));
            finish_row(y,
                       [&](const Expr& i) { return (running + window_width() * channels_)[i] - running[i]; });
        });
    }

    /// A window moves down its column. Its histogram gains a row before each median, and then loses one.
    void slide_histogram() {
        const Expr words = code_.array(in_space(ir::Space::local, Type::u32), "words",
                                       histogram_words * histograms_in(out_.limits));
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

    /// The same on a CPU, where each column of the tile has a histogram. The channels take turns with them.
    void slide_columns() {
        out_.place_tile();
        const int longest = group_.tile_width + graph::largest_median;
        const Expr columns = address_of(code_.var(ir::named("Columns"), "columns")),
                   held = declare_line(total_type_, "held", longest * channels_),
                   medians = declare_line(total_type_, "medians", group_.tile_width);
        const Expr pixels = code_.let("pixels", pixels_in_tile()),
                   count = code_.let("count", pixels + window_width() - 1);
        code_.loop("channel", {0, channels_, 1, ir::not_unrolled}, [&](const Expr& channel) {
            const auto count_row = [&](const Expr& y, bool leaves) {
                code_.scope([&] {
                    code_.evaluate(ir::call({}, "load_line",
                                            {line_at(y), out_.x0 - columns_before(), count, out_.width,
                                             border_.outside(), held}));
                    code_.evaluate(ir::call({}, "count_in_columns",
                                            {columns, held + channel, count, ir::truth(leaves)}));
                });
            };
            code_.evaluate(ir::call({}, "clear_columns", {columns, count}));
            code_.loop("y", {out_.y0 - window_height() + 1, out_.y1}, [&](const Expr& y) {
                count_row(y - rows_before() + window_height() - 1, false);
                code_.continue_if(y < out_.y0);
                const Expr size = ir::vector_of(Type::i32, {window_width(), window_height()});
                code_.evaluate(ir::call({}, "medians_of_columns", {columns, pixels, size, medians}));
                finish_row(y, [&](const Expr& i) { return medians[i]; }, channel);
                count_row(y - rows_before(), true);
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

    Expr one_;
    /// The extent of a box's second window.
    Expr box_rows_ = ir::variable({Type::i32, 4}, "box_rows");
    /// Down the columns: the first row of the tile's first window, and each column's running result.
    Expr top_, run_;
};

}  // namespace

int histograms_in(const DeviceLimits& limits) {
    const std::uint64_t room = limits.local_memory_bytes / 2 / (histogram_words * sizeof(std::uint32_t));
    return static_cast<int>(std::min<std::uint64_t>(room, most_histograms));
}

int last_slide(const plan::Group& group, const graph::Graph& graph) {
    const auto down =
        std::ranges::find(group.stages, Slide::down, [&](int stage) { return graph.call(stage).slide; });
    return down != group.stages.end() ? *down : group.anchor;
}

void lower_slide(Writer& out) {
    Lowering(out).run();
}

}  // namespace cloom::lower::slide
