#include "lower/operators/properties.hpp"

#include "base/samples.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/operators/readers.hpp"

namespace cloom::lower {
namespace {

/// The check of one channel.
class PropertyCheck {
public:
    PropertyCheck(Writer& out, const Site& site, int channel)
        : out_(out),
          code_(out.code),
          stage_(out.group.anchor),
          call_(out.graph.call(stage_)),
          slot_(call_.first_image()),
          result_slot_(call_.op->results.front()),
          kind_(call_.slot(slot_).combines),
          window_(code_.let("window",
                            aggregate(reader_type(out, stage_, slot_, 1), site.reader(slot_, channel)))),
          result_(site.sample(out.graph.value_at(stage_, result_slot_), channel)),
          is_judged_(code_.var(ir::boolean(), "is_judged", ir::truth(true))),
          place_{site.x, site.y} {}

    void run() {
        const Expr differs = kind_ == opdef::Combination::median ? is_not_the_median() : is_not_the_total();
        report_if(out_, is_judged_ && differs, out_.fault, result_slot_, place_);
    }

private:
    void require_finite(const Expr& number) {
        if (is_float(number->type.number))
            code_.store(is_judged_, is_judged_ && call(ir::boolean(), "isfinite", {number}));
    }

    /// Gives `body` each sample that counts, row by row, with its weight.
    void for_taps(const std::function<void(const Expr& sample, const Expr& weight)>& body) {
        const Expr extent = declare_extent(out_), columns = extent.lane(2);
        const int table = call_.slot(slot_).weights;
        code_.loop("tap", {0, columns * extent.lane(3)}, [&](const Expr& tap) {
            const Expr sample = code_.let("sample", ir::call(call_.operands[slot_].type, "at",
                                                             {window_, tap % columns - extent.lane(0),
                                                              tap / columns - extent.lane(1)}));
            require_finite(sample);
            if (table < 0) return body(sample, 1);
            const Expr weight =
                code_.let("weight", ir::call(call_.operands[table].type, "at",
                                             {table_argument(out_, stage_, table, false), tap}));
            code_.continue_if(equal(weight, 0));
            body(sample, weight);
        });
    }

    Expr is_not_the_median() {
        const Expr taps = code_.var(Type::i32, "taps", 0);
        const Expr below = code_.var(Type::i32, "below", 0), above = code_.var(Type::i32, "above", 0);
        for_taps([&](const Expr& sample, const Expr&) {
            code_.store(taps, taps + 1);
            code_.store(below, below + (sample < result_));
            code_.store(above, above + !(sample <= result_));
        });
        return below > taps / 2 || taps - above <= taps / 2;
    }

    Expr is_not_the_total() {
        const Combiner combiner(call_);
        const Expr total = code_.var(combiner.type(), "total", combiner.identity());
        for_taps([&](const Expr& sample, const Expr& weight) {
            code_.store(total, combiner.with_tap(total, weight, sample));
        });
        require_finite(total);
        return not_equal(result_, combiner.finished(total));
    }

    Writer& out_;
    ir::Builder& code_;
    int stage_;
    const graph::Call& call_;
    int slot_;
    int result_slot_;
    opdef::Combination kind_;
    Expr window_, result_, is_judged_;
    Exprs place_;
};

}  // namespace

Combiner::Combiner(const graph::Call& call)
    : kind_(call.slot(call.first_image()).combines),
      sample_type_(call.operands[call.first_image()].type),
      result_type_(call.operands[call.op->results.front()].type),
      type_(kind_ == opdef::Combination::sum ? result_type_ : sample_type_),
      is_fused_(call.op->builtin && call.op->mentions("add_product")) {}

Expr Combiner::identity() const {
    if (kind_ == opdef::Combination::sum) return ir::constant(type_, 0);
    // The built-ins start from the last finite float, as their borders do.
    const bool is_least = kind_ == opdef::Combination::min;
    if (is_float(type_)) return ir::constant(type_, is_least ? highest_of(type_) : lowest_of(type_));
    return is_least ? greatest_of(type_) : least_of(type_);
}

Expr Combiner::of(const Expr& a, const Expr& b) const {
    if (kind_ == opdef::Combination::sum) return a + b;
    return select(kind_ == opdef::Combination::min ? b < a : b > a, b, a);
}

Expr Combiner::with_tap(const Expr& total, const Expr& weight, const Expr& sample) const {
    if (kind_ != opdef::Combination::sum) return of(total, cast(total->type, sample));
    const Type held = sample->type.number;
    const Expr term = type_ == Type::f32 && size_of(held) <= 2 && !is_float(held)
                          ? ir::call(Type::f32, "float_of", {sample})
                          : cast(total->type, sample);
    return is_fused_ ? ir::call(type_, "add_product", {total, weight, term}) : total + weight * term;
}

bool Combiner::skips_zeros() const {
    return kind_ != opdef::Combination::sum || is_float(sample_type_);
}

Expr Combiner::finished(const Expr& total) const {
    const Expr result = cast(result_type_, total);
    return result_type_ == Type::f16       ? rounded_to_half(result)
           : result_type_ == Type::boolean ? not_equal(result, 0)
                                           : result;
}

Expr declare_extent(Writer& out) {
    const int anchor = out.group.anchor;
    return out.declare({Type::i32, 4}, "extent",
                       {Binding::Kind::extent, anchor, out.graph.call(anchor).first_image()});
}

void check_property(Writer& out, const Site& site) {
    const graph::Call& call = out.graph.call(out.group.anchor);
    for (int c = 0; c < call.operands[call.first_image()].channels; ++c)
        out.code.scope([&] { PropertyCheck(out, site, c).run(); });
}

}  // namespace cloom::lower
