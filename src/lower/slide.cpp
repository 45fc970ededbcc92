// The schedule for a large window that is a sum, an extreme or a median. It never calls the operator's
// function: the header has said what that gives, so neighbouring windows can share their work.
#include "base/samples.hpp"
#include "lower/memory.hpp"
#include "lower/schedules.hpp"
#include "lower/stages.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::emit {
namespace {

using opdef::Combination;

class Slide {
public:
    explicit Slide(Writer& out)
        : out_(out),
          code_(out.code),
          group_(out.group),
          call_(out.graph.call(group_.anchor)),
          source_(out.graph.value_at(group_.anchor, call_.first_image())),
          result_(out.graph.value_at(group_.anchor, call_.op->results.front())) {}

    void run() {
        out_.declare("int4", "extent", {Binding::Kind::extent, group_.anchor, call_.first_image()});
        write_operators(out_, {});
        define_terms();
        if (group_.flat) return write_down();
        write_across();
    }

private:
    const opdef::Slot& window() const { return call_.slot(call_.first_image()); }

    void define_terms() {
        const Combination kind = window().combines;
        // An extreme is found among the samples, whatever type the function then returns it in.
        const Type type = out_.type_of(kind == Combination::sum ? result_ : source_);
        code_.line("typedef {} Sample;", out_.c_type(source_));
        code_.line("typedef {} Total;",
                   opdef::c_name(group_.serial || size_of(type) == 4 ? type : Type::i32));
        code_.line("#define COMBINE(a, b) ({})", kind == Combination::sum   ? "(a) + (b)"
                                                 : kind == Combination::min ? "(a) < (b) ? (a) : (b)"
                                                                            : "(a) > (b) ? (a) : (b)");
        code_.line("#define NOTHING {}", kind == Combination::min && type == Type::i64
                                             ? "LONG_MAX"
                                             : literal(type, kind == Combination::sum   ? 0
                                                             : kind == Combination::min ? HUGE_VAL
                                                                                        : -HUGE_VAL));
        code_.line("#define BORDER {}", out_.border_function(group_.anchor));
        code_.line("#define SUMS_BYTES {:d}", kind == Combination::sum && out_.type_of(source_) == Type::u8);
        if (group_.serial) code_.line("#define SERIAL");
        if (kind == Combination::median) code_.line("#define MEDIAN");
        code_.line("enum {{ BLOCK = {}, CHANNELS = {}, ALIGNED = {:d}, LONGEST = {} }};", group_.block,
                   out_.channels_of(source_), out_.graph.values[source_].aligned, graph::longest_slide);
    }

    /// The head of a loop over the samples of the tile's row.
    std::string each_sample() const {
        return group_.serial ? "for (int i = 0; i < min(TILE, width - x0) * CHANNELS; ++i)"
                             : "UNROLL for (int i = 0; i < TILE * CHANNELS; ++i)";
    }

    /// Runs the point stages on row `y`, whose sample `i` is `total`, and stores what the group must.
    void finish_row(std::string_view total) {
        for (const int value : group_.outputs) {
            if (group_.serial) {
                code_.line("global {}* const {}_row = {} + x0 * CHANNELS;", stored_type(out_.type_of(value)),
                           out_.value_name(value), row_pointer(out_, value, "y"));
            } else {
                code_.line("{} {}_row[TILE * CHANNELS];", out_.c_type(value), out_.value_name(value));
            }
        }
        code_.open("{}", each_sample());
        const Site site{.sample = [&](int value, int) { return out_.value_name(value); },
                        .x = "",
                        .y = "",
                        .single_sample = true};
        code_.line("const {} {} = {};", out_.c_type(result_), out_.value_name(result_), total);
        for (const int stage : group_.stages) {
            if (stage == group_.anchor) continue;
            out_.graph.for_results(stage, [&](int, int value) {
                code_.line("{} {};", out_.c_type(value), out_.value_name(value));
            });
            write_call(out_, stage, site);
        }
        for (const int value : group_.outputs) {
            const std::string name = out_.value_name(value);
            code_.line("{}",
                       store_sample(group_.serial ? out_.type_of(value) : register_of(out_.type_of(value)),
                                    name + "_row", "i", name));
        }
        code_.close();
        if (group_.serial) return;
        for (const int value : group_.outputs) {
            code_.open("");
            store_run(out_, value, "y", out_.value_name(value) + "_row");
            code_.close();
        }
    }

    void write_across() {
        if (!group_.serial) code_.verbatim(fixed_source("patch.cl"));
        code_.verbatim(fixed_source("slide.cl"));
        out_.open_kernel("slide");
        out_.write_tile(
            group_.serial
                ? ""
                : "place_patch(item, items, width, max(extent.x, extent.z - extent.x + 2 * BLOCK), rows)");
        code_.open("for (int y = y0; y < y1; ++y)");
        code_.line("Total totals[TILE * CHANNELS] __attribute__((aligned(64)));");
        const std::string outside = out_.outside_sample(group_.anchor);
        if (call_.slide == graph::Slide::across)
            code_.line("slide_across({}, x0, width, extent.xz, {}, totals);", row_pointer(out_, source_, "y"),
                       outside);
        if (call_.slide == graph::Slide::taps) write_taps();
        if (call_.slide == graph::Slide::median) {
            code_.line("const global Sample* lines[{}];", graph::largest_median);
            open_window_rows();
            code_.line("lines[r] = line;");
            code_.close();
            code_.line("slide_median(lines, extent.w, x0, width, extent.xz, {}, totals);", outside);
        }
        finish_row("totals[i]");
        code_.close();
        code_.close();
    }

    /// Opens a loop in which `line` is the window's row `r`.
    void open_window_rows() {
        code_.open("for (int r = 0; r < extent.w; ++r)");
        code_.line("const int row = BORDER(y - extent.y + r, height);");
        code_.line("const global Sample* line = row < 0 ? 0 : {};", row_pointer(out_, source_, "row"));
    }

    /// Each pixel still takes its taps row by row, so a float sum has the function's bits.
    void write_taps() {
        code_.line("const int pixels = min(TILE, width - x0);");
        code_.line("LINE(held);");
        code_.line("EACH_SAMPLE(pixels) totals[i] = NOTHING;");
        open_window_rows();
        code_.line("load_line(line, x0 - extent.x, pixels + extent.z - 1, width, {}, held);",
                   out_.outside_sample(group_.anchor));
        code_.open("for (int k = 0; k < extent.z; ++k)");
        std::string_view factor;
        if (window().weights >= 0) {
            const int table = out_.graph.value_at(group_.anchor, window().weights);
            const std::string name = out_.value_name(table);
            code_.line(
                "const int columns = {}_width * {}, tap = min(r * extent.z + k, columns * {}_height - 1);",
                name, out_.channels_of(table), name);
            const std::string row = fmt::format(
                "((const global {1}*)({0}_data + (image * {0}_rows + tap / columns) * {0}_pitch))", name,
                stored_type(out_.type_of(table)));
            code_.line("const {} weight = {};", out_.c_type(table),
                       load_sample(out_.type_of(table), row, "tap % columns"));
            code_.line("if (weight == 0) continue;");
            if (window().combines == Combination::sum) factor = "weight * ";
        }
        code_.line("EACH_SAMPLE(pixels) totals[i] = COMBINE(totals[i], {}(held + k * CHANNELS)[i]);", factor);
        code_.close();
        code_.close();
    }

    /// Combines row `k` of the first window into `run`, with a sign if it leaves a sum.
    void take_row(std::string_view k, bool is_inside = false, std::string_view sign = "") {
        const bool is_constant = !is_inside && call_.border() == Border::constant;
        code_.open("");
        code_.line("const int row = {}(top + {}{});", is_inside ? "" : "BORDER", k,
                   is_inside ? "" : ", height");
        const std::string_view row = is_constant ? "max(row, 0)" : "row";
        if (group_.serial) {
            code_.line("const global Sample* samples = {} + x0;", row_pointer(out_, source_, row));
        } else {
            code_.line("Sample samples[TILE];");
            declare_run(out_, source_, 0);
            fetch_run(out_, source_, row, 0);
            unpack_run(out_, source_, 0, "samples");
        }
        code_.line("{} run[i] = COMBINE(run[i], {}(Total)({}samples[i]));", each_sample(), sign,
                   is_constant ? fmt::format("row < 0 ? {} : ", out_.outside_sample(group_.anchor)) : "");
        code_.close();
    }

    void write_down() {
        out_.open_kernel("slide");
        out_.write_tile();
        code_.line("const int top = y0 - extent.y;");
        code_.line("Total run[TILE];");
        code_.line("{} run[i] = NOTHING;", each_sample());
        const bool has_blocks = group_.block > 1;
        // Away from the edges nothing branches, so the loads of several rows can be under way at once.
        for (const bool is_inside : {true, false}) {
            code_.open("{}", is_inside ? "if (top >= 0 && top + rows + extent.w <= height)" : "else");
            if (is_inside && !group_.serial) code_.line("#pragma unroll 8");
            code_.line("for (int k = {}; k < extent.w; ++k)", has_blocks ? "BLOCK" : "0");
            take_row("k", is_inside);
            if (!has_blocks) write_running_sum(is_inside);
            code_.close();
        }
        if (has_blocks) write_block();
        code_.close();
    }

    void write_running_sum(bool is_inside) {
        if (is_inside && !group_.serial) code_.line("#pragma unroll 4");
        code_.open("for (int y = y0; y < y1; ++y)");
        finish_row("run[i]");
        take_row("y - y0", is_inside, "-");
        take_row("y - y0 + extent.w", is_inside);
        code_.close();
    }

    /// The windows of a block of rows share the middle that `run` holds. Each adds the end of the first block
    /// and the start of the last.
    void write_block() {
        const std::string_view unroll = group_.serial ? "" : "UNROLL ";
        code_.line("Total heads[BLOCK][TILE];");
        code_.open("{}for (int k = BLOCK - 1; k >= 0; --k)", unroll);
        take_row("k");
        code_.line("{} heads[k][i] = run[i];", each_sample());
        code_.close();
        code_.line("{} run[i] = NOTHING;", each_sample());
        code_.open("{}for (int k = 0; k < BLOCK; ++k)", unroll);
        code_.line("const int y = y0 + k;");
        code_.open("if (y < y1)");
        finish_row("COMBINE(heads[k][i], run[i])");
        code_.close();
        take_row("extent.w + k");
        code_.close();
    }

    Writer& out_;
    Code& code_;
    const plan::Group& group_;
    const graph::Call& call_;
    int source_;
    int result_;
};

}  // namespace

void write_slide(Writer& out) {
    Slide(out).run();
}

}  // namespace cloom::emit
