#include "lower/tiles/declared.hpp"

#include "base/samples.hpp"
#include "lower/operators/properties.hpp"
#include "lower/operators/readers.hpp"

namespace cloom::lower::tile {
namespace {

/// A line of over twice so many taps is a loop over stretches of this length. Given more at once, compilers
/// load all samples first, and run out of registers. Along a row, each must start at a whole vector.
constexpr int stretch_across = 2 * widest_vector, stretch_down = 8;

Type shared_type(Type weight) {
    return size_of(weight) < 4 && !is_float(weight) ? Type::i32 : register_of(weight);
}

Expr table_entry(const Writer& out, int stage, int slot, const Expr& index) {
    return ir::call(out.graph.call(stage).operands[slot].type, "at",
                    {table_argument(out, stage, slot, false), index});
}

class DeclaredWindow {
public:
    DeclaredWindow(Writer& out, int stage, const Block& block)
        : out_(out),
          code_(out.code),
          stage_(stage),
          call_(out.graph.call(stage)),
          window_(call_.operands[call_.first_image()]),
          table_(call_.slot(call_.first_image()).weights),
          combiner_(call_),
          block_(block),
          size_(block.phase.block),
          source_(out, block.layout, block.phase, out.graph.value_at(stage, call_.first_image())),
          row_length_(size_.x * window_.channels),
          total_type_(size_of(combiner_.type()) < 4 ? Type::i32 : combiner_.type()),
          totals_(code_.array(total_type_, "totals", size_.y * row_length_)) {}

    /// Each pixel takes its taps row by row, so a float sum has the function's bits.
    void tap_by_tap() {
        const auto [columns, rows] = window_.span;
        code_.unrolled("i", size_.y * row_length_,
                       [&](const Expr& i) { code_.store(totals_[i], combiner_.identity()); });
        if (size_.y > 1)
            return in_stretches(rows, stretch_down,
                                [&](const Expr& y, int count) { take({0, y, columns, count}); });
        // Weights that are compiled in need constant indices.
        code_.loop("dy", {0, rows, 1, call_.small_windows ? ir::fully_unrolled : ir::not_unrolled},
                   [&](const Expr& y) {
                       in_stretches(columns, stretch_across,
                                    [&](const Expr& x, int count) { take({x, y, count, 1}); });
                   });
    }

    /// The block's windows share their middle. Each adds the end of the first window and the start of the
    /// last.
    void from_the_middle() {
        const bool goes_down = size_.y > 1;
        const int count = goes_down ? size_.y : size_.x, length = goes_down ? window_.span.y : window_.span.x;
        const int lanes = size_.y * row_length_ / count;
        source_.expect_at_once((length + count - 1) * lanes);
        const Expr line = goes_down ? Expr() : load_row(0, 0, length);
        const Expr run = code_.array(total_type_, "run", lanes);
        const auto each_lane = [&](const ir::Builder::LoopBody& body) { code_.unrolled("i", lanes, body); };
        const auto restart = [&] {
            each_lane([&](const Expr& i) { code_.store(run[i], combiner_.identity()); });
        };
        const auto take_tap = [&](const Expr& k) {
            const Expr samples = goes_down ? load_row(0, k, 1) : line + k * lanes;
            each_lane([&](const Expr& i) {
                code_.store(run[i], combiner_.of(run[i], cast(total_type_, samples[i])));
            });
        };
        restart();
        code_.loop("k", {length - 1, -1, -1, ir::fully_unrolled}, [&](const Expr& k) {
            take_tap(k);
            code_.when(k < count, [&] {
                each_lane([&](const Expr& i) { code_.store(totals_[k * lanes + i], run[i]); });
            });
        });
        restart();
        code_.loop("k", {1, count, 1, ir::fully_unrolled}, [&](const Expr& k) {
            take_tap(k + (length - 1));
            each_lane([&](const Expr& i) {
                code_.store(totals_[k * lanes + i], combiner_.of(totals_[k * lanes + i], run[i]));
            });
        });
    }

    void give(const Expr& results) {
        code_.unrolled("i", size_.y * row_length_,
                       [&](const Expr& i) { code_.store(results[i], combiner_.finished(totals_[i])); });
    }

private:
    /// A rectangle of the window.
    struct Taps {
        Expr x, y;
        int columns, rows;
    };

    void in_stretches(int length, int stretch,
                      const std::function<void(const Expr& first, int count)>& body) {
        const int looped = length > 2 * stretch ? length / stretch * stretch : 0;
        if (looped > 0)
            code_.loop("stretch", {0, looped, stretch, ir::not_unrolled},
                       [&](const Expr& first) { body(first, stretch); });
        if (length > looped) body(looped, length - looped);
    }

    /// The samples that the block's first row meets at so many taps, from the window's (x, y) on.
    Expr load_row(const Expr& x, const Expr& y, int columns) {
        Expr samples = code_.array(window_.type, "samples", (size_.x + columns - 1) * window_.channels);
        source_.load(block_.column + x, block_.row + y - window_.before.y, window_.before.x,
                     size_.x + columns - 1, samples);
        return samples;
    }

    Expr weight_at(const Expr& x, const Expr& y) const {
        const auto shared = block_.layout.workspaces.find(stage_);
        if (shared == block_.layout.workspaces.end())
            return table_entry(out_, stage_, table_, y * window_.span.x + x);
        const Plane& plane = shared->second;
        return PlaneAccess::origin_of(
            plane, shared_type(call_.operands[table_].type))[y * (plane.pitch / plane.pixel_bytes) + x];
    }

    Expr with_tap(const Expr& total, const Expr& weight, const Expr& sample) const {
        // Weights that are compiled in must stay in the compiler's sight.
        const bool is_opaque = block_.layout.workspaces.contains(stage_) && table_ >= 0 &&
                               total_type_ == Type::i32 && !combiner_.skips_zeros();
        return is_opaque ? ir::call(Type::i32, "add_opaque_product",
                                    {total, cast(Type::i32, weight), cast(Type::i32, sample)})
                         : combiner_.with_tap(total, weight, sample);
    }

    void take(const Taps& taps) {
        code_.unrolled("j", taps.rows + size_.y - 1, [&](const Expr& j) {
            const Expr samples = load_row(taps.x, taps.y + j, taps.columns);
            code_.unrolled("r", size_.y, [&](const Expr& r) {
                code_.continue_if(j < r || j - r >= taps.rows);
                code_.unrolled("k", taps.columns, [&](const Expr& k) {
                    const Expr weight =
                        table_ < 0 ? Expr(1) : code_.let("weight", weight_at(taps.x + k, taps.y + j - r));
                    if (table_ >= 0 && combiner_.skips_zeros()) code_.continue_if(equal(weight, 0));
                    code_.unrolled("i", row_length_, [&](const Expr& i) {
                        const Expr total = totals_[r * row_length_ + i];
                        code_.store(total, with_tap(total, weight, samples[k * window_.channels + i]));
                    });
                });
            });
        });
    }

    Writer& out_;
    ir::Builder& code_;
    int stage_;
    const graph::Call& call_;
    const graph::Operand& window_;
    int table_;
    Combiner combiner_;
    const Block& block_;
    Reach size_;
    PlaneAccess source_;
    int row_length_;
    /// A GPU's registers have 32 bits.
    Type total_type_;
    Expr totals_;
};

}  // namespace

void share_weights(Writer& out, int stage, const Plane& plane) {
    const graph::Call& call = out.graph.call(stage);
    const int table = call.slot(call.first_image()).weights;
    const auto [columns, rows] = call.operands[call.first_image()].span;
    const Expr weights = PlaneAccess::origin_of(plane, shared_type(call.operands[table].type));
    share_among_items(out, columns * rows, [&, columns](const Expr& tap) {
        out.code.store(weights[tap / columns * (plane.pitch / plane.pixel_bytes) + tap % columns],
                       table_entry(out, stage, table, tap));
    });
}

void compute_declared(Writer& out, const plan::Step& step, const Block& block, const Expr& results) {
    DeclaredWindow window(out, step.subject, block);
    method_of(step, out.graph) == Method::running ? window.from_the_middle() : window.tap_by_tap();
    window.give(results);
}

}  // namespace cloom::lower::tile
