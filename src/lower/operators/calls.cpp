#include "lower/operators/calls.hpp"

#include "lower/operators/conversions.hpp"
#include "lower/operators/readers.hpp"

#include <algorithm>
#include <bit>

namespace cloom::lower {
namespace {

using opdef::Role;

/// One call of the operator's function: for a whole pixel, or for one channel.
class Invocation {
public:
    Invocation(Writer& out, int stage, const Site& site, int channel)
        : out_(out),
          call_(out.graph.call(stage)),
          op_(*call_.op),
          stage_(stage),
          site_(site),
          channel_(channel) {}

    void run() const {
        Exprs arguments;
        for (const int slot : op_.signature) {
            const Expr texture = call_.slot(slot).role == Role::sampler ? out_.sampled_texture() : Expr();
            if (!texture.empty()) arguments.push_back(texture);
            arguments.push_back(argument(slot));
        }
        const Expr invocation = call(op_.returned >= 0 ? type(op_.returned) : DataType(),
                                     fmt::format("{}_{}", out_.stage_name(stage_), op_.name), arguments);
        if (op_.results.size() == 1 && op_.returned >= 0 && lanes(op_.returned) == 1)
            return assign(op_.returned, channel_, invocation);
        out_.code.scope([&] {
            for (const int slot : op_.results) {
                if (slot != op_.returned) out_.code.declare({result(slot), 0});
            }
            if (op_.returned >= 0) out_.code.declare({result(op_.returned), invocation, true});
            if (op_.returned < 0) out_.code.evaluate(invocation);
            for (const int slot : op_.results) {
                for (int lane = 0; lane < std::min(lanes(slot), call_.operands[slot].channels); ++lane)
                    assign(slot, channel_ + lane, result(slot).lane(lane));
            }
        });
    }

private:
    int lanes(int slot) const { return op_.forms[call_.form].lanes[slot]; }
    DataType type(int slot) const { return {call_.operands[slot].type, lanes(slot)}; }
    Expr result(int slot) const { return variable(type(slot), fmt::format("r{}", slot)); }

    Expr sample(int slot, int channel) const {
        if (lanes(slot) == 1 && call_.operands[slot].channels == 1) channel = 0;
        return channel < call_.operands[slot].channels
                   ? site_.sample(out_.graph.value_at(stage_, slot), channel)
                   : 0;
    }

    Expr reader(int slot, int channel) const {
        return aggregate(reader_type(out_, stage_, slot, lanes(slot)), site_.reader(slot, channel));
    }

    Expr position() const {
        const Expr x = call_.repeats == 1 ? site_.x
                       : !site_.run.empty()
                           ? site_.run
                           : site_.x >> std::countr_zero(static_cast<unsigned>(call_.repeats));
        // The guard costs a resize a third of its speed, so built-ins are tested for the fault instead.
        const Expr column = (out_.group.serial || out_.limits.is_cpu) && !op_.builtin
                                ? ir::call(Type::i32, "guarded_column", {x, out_.width, out_.height})
                                : x;
        return aggregate(ir::named("Position"),
                         {column, site_.y, channel_, out_.image, out_.width, out_.height});
    }

    /// Outside the image, a position or a sample may be one that the operator made no promise for. The
    /// built-ins with no position promise it for every sample of their type.
    bool reads_inside(int table) const {
        return call_.slot(table).read_inside &&
               (site_.is_inside || (op_.builtin && !op_.has(Role::position)));
    }

    Expr argument(int slot) const {
        switch (call_.slot(slot).role) {
            case Role::point:
                return vector_of(call_.operands[slot].type, ir::each_of(lanes(slot), [&](int lane) {
                                     return sample(slot, channel_ + lane);
                                 }));
            case Role::window:
            case Role::sampler: return reader(slot, channel_);
            case Role::table: return table_argument(out_, stage_, slot, reads_inside(slot));
            case Role::position: return position();
            case Role::result: return address_of(result(slot));
            default: return out_.parameter(stage_, slot);
        }
    }

    /// The first image's alpha, if that is what the channel gets; else empty.
    Expr kept_alpha(int channel) const {
        if (!op_.keeps_alpha || channel != 3) return {};
        int first = 0;
        while (call_.slot(first).role != Role::point && call_.slot(first).role != Role::window) ++first;
        if (call_.operands[first].channels != 4) return {};
        if (call_.slot(first).role == Role::point) return sample(first, 3);
        return call(type(first), "at", {reader(first, lanes(first) == 4 ? 0 : 3), 0, 0}).lane(3);
    }

    void assign(int slot, int channel, const Expr& computed) const {
        const Expr alpha = kept_alpha(channel);
        const Expr& value = alpha.empty() ? computed : alpha;
        // The function holds an f16 as a float and a bool as a byte, and need not have narrowed either.
        const Type type = call_.operands[slot].type;
        out_.code.store(sample(slot, channel), type == Type::f16       ? rounded_to_half(value)
                                               : type == Type::boolean ? not_equal(value, 0)
                                                                       : value);
    }

    Writer& out_;
    const graph::Call& call_;
    const opdef::Definition& op_;
    int stage_;
    const Site& site_;
    int channel_;
};

}  // namespace

void call_stage(Writer& out, int stage, const Site& site) {
    const graph::Call& call = out.graph.call(stage);
    const int calls =
        call.whole_pixel() || site.single_sample ? 1 : call.operands[call.op->results.front()].channels;
    for (int channel = 0; channel < calls; ++channel) Invocation(out, stage, site, channel).run();
}

}  // namespace cloom::lower
