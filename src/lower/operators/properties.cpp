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

    /// As in the schedules, a sum is taken in the result's type, and an extreme among the samples.
    Expr is_not_the_total() {
        const bool is_sum = kind_ == opdef::Combination::sum, is_min = kind_ == opdef::Combination::min;
        const Type result_type = call_.operands[result_slot_].type;
        const Type type = is_sum ? result_type : call_.operands[slot_].type;
        const Expr total = code_.var(type, "total", is_sum ? 0 : is_min ? greatest_of(type) : least_of(type));
        for_taps([&](const Expr& sample, const Expr& weight) {
            code_.store(total, is_sum ? total + weight * cast(type, sample)
                                      : select(is_min ? sample < total : sample > total, sample, total));
        });
        require_finite(total);
        const Expr expected = cast(result_type, total);
        return not_equal(result_, result_type == Type::f16 ? rounded_to_half(expected) : expected);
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
