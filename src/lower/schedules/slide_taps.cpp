#include "lower/schedules/slide_taps.hpp"

#include "lower/operators/conversions.hpp"
#include "lower/operators/operators.hpp"

namespace cloom::lower::slide {
namespace {

/// A CPU's loop over a line takes so many taps, and so loads and stores the totals less often.
constexpr int taps_at_once = 4;

class Taps : SlidingWindow {
public:
    explicit Taps(const SlidingWindow& window) : SlidingWindow(window) {}

    void run(const Expr& y, const Expr& totals) {
        call_.slide == graph::Slide::taps_down ? combine_column(y, totals) : combine_rows(y, totals);
    }

private:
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

    /// Where a tap's samples lie. It is given the tap's name and its place among those that wait.
    using TapSource = std::function<std::function<Expr(const Expr& i)>(const std::string&, const Expr&)>;

    /// Taps wait until a loop over the line can take several of them.
    struct WaitingTaps {
        Expr totals;
        ir::Range samples;
        TapSource source;
        Expr weights, count;
    };

    WaitingTaps start_taps(const Expr& totals, const Expr& samples, TapSource source) {
        code_.loop("i", {0, samples}, [&](const Expr& i) { code_.store(totals[i], combiner_.identity()); });
        const Type weight = window_.weights < 0 ? Type::i32 : call_.operands[window_.weights].type;
        return {totals,
                {0, samples},
                std::move(source),
                code_.array(weight, "weights", taps_at_once),
                code_.var(Type::i32, "waiting", 0)};
    }

    void take_taps(const WaitingTaps& waiting, const Expr& first, int count) {
        std::vector<std::function<Expr(const Expr&)>> taps;
        taps.reserve(count);
        for (int k = 0; k < count; ++k) taps.push_back(waiting.source(fmt::format("tap{}", k), first + k));
        const Exprs factors = ir::each_of(
            count, [&](int k) { return code_.let(fmt::format("factor{}", k), waiting.weights[first + k]); });
        code_.loop("i", waiting.samples, [&](const Expr& i) {
            const Expr total = code_.var(total_type_, "total", waiting.totals[i]);
            for (int k = 0; k < count; ++k)
                code_.store(total,
                            combiner_.with_tap(total, window_.weights < 0 ? 1 : factors[k], taps[k](i)));
            code_.store(waiting.totals[i], total);
        });
    }

    /// The caller has noted where its samples lie.
    void add_tap(const WaitingTaps& waiting, const Expr& tap) {
        code_.store(waiting.weights[waiting.count], take_weight(tap));
        code_.store(waiting.count, (waiting.count + 1) % taps_at_once);
        code_.when(equal(waiting.count, 0), [&] { take_taps(waiting, 0, taps_at_once); });
    }

    void take_last_taps(const WaitingTaps& waiting) {
        code_.loop("k", {0, waiting.count, 1, ir::not_unrolled},
                   [&](const Expr& k) { take_taps(waiting, k, 1); });
        code_.store(waiting.count, 0);
    }

    /// Each pixel still takes its taps row by row, so a float sum has the function's bits.
    void combine_rows(const Expr& y, const Expr& totals) {
        const Expr pixels = code_.let("pixels", pixels_in_tile());
        const Expr held = declare_line(total_type_, "held", longest_line()),
                   starts = code_.array(Type::i32, "starts", taps_at_once);
        const WaitingTaps waiting =
            start_taps(totals, (pixels * channels_ + (padded_samples - 1)) & -padded_samples,
                       [&](const std::string& name, const Expr& k) {
                           return [tap = code_.let(name, held + starts[k])](const Expr& i) { return tap[i]; };
                       });
        for_window_rows(y, [&](const Expr& r, const Expr& line) {
            code_.evaluate(ir::call({}, "load_line",
                                    {line, out_.x0 - columns_before(), pixels + window_width() - 1,
                                     out_.width, border_.outside(), held}));
            code_.loop("k", {0, window_width()}, [&](const Expr& k) {
                code_.store(starts[waiting.count], k * channels_);
                add_tap(waiting, r * window_width() + k);
            });
            take_last_taps(waiting);
        });
    }

    /// A single column needs no border beside it, so its taps are the image's own rows.
    void combine_column(const Expr& y, const Expr& totals) {
        const Expr rows = code_.array(Type::i32, "tap_rows", taps_at_once);
        const WaitingTaps waiting =
            start_taps(totals, pixels_in_tile() * channels_, [&](const std::string& name, const Expr& k) {
                const Expr is_outside =
                    code_.let(name + "_is_outside", ir::truth(border_.is_constant()) && rows[k] < 0);
                const Expr tap = code_.let(
                    name, row_pointer(out_, source_, select(is_outside, y, rows[k])) + out_.x0 * channels_);
                return [this, is_outside, tap](const Expr& i) {
                    return cast(total_type_, select(is_outside, border_.outside(), load_sample(tap, i)));
                };
            });
        code_.loop("r", {0, window_height()}, [&](const Expr& r) {
            code_.store(rows[waiting.count], border_.source_of(y - rows_before() + r, out_.height));
            add_tap(waiting, r);
        });
        take_last_taps(waiting);
    }
};

}  // namespace

void combine_taps(const SlidingWindow& window, const Expr& y, const Expr& totals) {
    Taps(window).run(y, totals);
}

}  // namespace cloom::lower::slide
