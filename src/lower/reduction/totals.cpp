#include "base/samples.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/reduction/walk.hpp"

#include <algorithm>

namespace cloom::lower::reduce {
namespace {

using opdef::Reduction;

/// The totals that a CPU keeps side by side for a float.
constexpr int float_lanes = 16;

/// A GPU folds in batches of so many numbers, so that it waits for memory once for each batch.
constexpr int loads_in_flight = 64;

/// One channel of one result.
struct Accumulator {
    int value;
    int channel;
    Reduction kind;
    Type sample_type;
    /// Its member of a partial result. A sum that needs 64 bits may be two numbers: see reduce.cl.
    Expr field;

    bool is_pair() const { return field->type.lanes == 2; }
    /// A tile of such samples cannot overflow an int, and a plain sum vectorises.
    bool sums_tiles() const {
        return kind == Reduction::sum && !is_float(sample_type) && size_of(sample_type) <= 2;
    }
    Expr tile_sum() const { return ir::int_variable(field->name); }

    Expr identity() const {
        if (kind == Reduction::sum) return cast(field->type, 0);
        return kind == Reduction::min ? greatest_of(sample_type) : least_of(sample_type);
    }
};

class Fold {
public:
    explicit Fold(Writer& out) : out_(out), code_(out.code) {
        const graph::Call& call = out.graph.call(out.group.anchor);
        out.graph.for_results(out.group.anchor, [&](int slot, int value) {
            const graph::Operand& result = call.operands[slot];
            const Reduction kind = call.slot(slot).reduction;
            const DataType type = kind != Reduction::sum   ? DataType(result.type)
                                  : !is_float(result.type) ? DataType(Type::u32, 2)
                                  : out.limits.has_f64     ? DataType(Type::f64)
                                                           : DataType(Type::f32, 2);
            for (int c = 0; c < result.channels; ++c)
                all_.push_back({value, c, kind, result.type,
                                variable(type, fmt::format("{}_{}", out.value_name(value), c))});
        });
    }

    void run() {
        Exprs fields;
        for (const Accumulator& each : all_) fields.push_back(each.field);
        out_.use_library("reduce.cl");
        code_.define(ir::Structure{total_->type.name, fields});
        scratch_ = out_.declare(global_pointer(total_->type), "scratch", {Binding::Kind::scratch});
        partials_ = out_.declare(Type::i32, "partials", {Binding::Kind::partials});
        out_.kernel("reduce", [&] { reduce_tiles(); });
        out_.kernel("fold", [&] { fold_partials(); });
    }

private:
    Expr partial(const Expr& index) const { return scratch_[out_.image * partials_ + index]; }

    /// LLVM keeps floats in their order, so one running total would keep the loop scalar.
    bool has_lanes(const Accumulator& each) const {
        return out_.group.serial && is_float(each.sample_type) && !each.is_pair();
    }

    static Expr array_for(const Accumulator& each, std::string_view name, int length) {
        return variable(each.field->type, fmt::format("{}_{}", each.field->name, name), {length});
    }
    static Expr chunk_of(const Accumulator& each) { return array_for(each, "chunk", chunk_length); }
    static Expr lanes_of(const Accumulator& each) { return array_for(each, "lanes", float_lanes); }

    void combine(const Accumulator& each, const Expr& other) {
        combine(each, total_.member(each.field), other);
    }

    /// A NaN loses every comparison, so extremes ignore it.
    void combine(const Accumulator& each, const Expr& total, const Expr& other) {
        if (each.kind != Reduction::sum)
            return code_.store(
                total, select(each.kind == Reduction::min ? other < total : other > total, other, total));
        code_.store(total, each.is_pair() ? call(total->type, "add_to", {total, other}) : total + other);
    }

    void start() {
        Exprs identities;
        for (const Accumulator& each : all_) identities.push_back(each.identity());
        code_.return_if(out_.item >= out_.items);
        code_.declare({total_, list(identities)});
    }

    void take_samples(const Site& site, const Expr& place) {
        for (const Accumulator& each : all_) {
            const Expr sample = site.sample(each.value, each.channel), tile_sum = each.tile_sum();
            if (each.sums_tiles()) {
                code_.store(tile_sum, tile_sum + sample);
            } else if (has_lanes(each)) {
                code_.store(chunk_of(each)[place], sample);
            } else {
                const bool as_words = each.is_pair() && each.sample_type == Type::i64;
                combine(each, as_words ? reinterpret(each.field->type, sample) : sample);
            }
        }
    }

    void start_tile() {
        for (const Accumulator& each : all_) {
            if (each.sums_tiles()) code_.declare({each.tile_sum(), 0});
            if (!has_lanes(each)) continue;
            code_.declare({chunk_of(each)});
            code_.declare({lanes_of(each), ir::list(Exprs(float_lanes, each.identity()))});
        }
    }

    void take_chunk(const Expr& count) {
        for (const Accumulator& each : all_) {
            if (!has_lanes(each)) continue;
            const Expr chunk = chunk_of(each), lanes = lanes_of(each);
            code_.loop("i", {count, (count + (float_lanes - 1)) & -float_lanes},
                       [&](const Expr& i) { code_.store(chunk[i], each.identity()); });
            code_.loop("i", {0, count, float_lanes}, [&](const Expr& i) {
                code_.loop("lane", {0, float_lanes, 1, {ir::Hint::Kind::vectorize, float_lanes}},
                           [&](const Expr& lane) { combine(each, lanes[lane], chunk[i + lane]); });
            });
        }
    }

    void end_tile() {
        for (const Accumulator& each : all_) {
            if (each.sums_tiles()) combine(each, each.tile_sum());
            if (has_lanes(each))
                code_.loop("lane", {0, float_lanes},
                           [&](const Expr& lane) { combine(each, lanes_of(each)[lane]); });
        }
    }

    void reduce_tiles() {
        Visitor visitor{[&](const Site& site, const Expr& place) { take_samples(site, place); },
                        [&] { start_tile(); }, [&] { end_tile(); }};
        if (std::ranges::any_of(all_, [&](const Accumulator& each) { return has_lanes(each); }))
            visitor.chunk_end = [&](const Expr& count) { take_chunk(count); };
        // By itself, LLVM adds up only eight bytes at a time.
        if (std::ranges::all_of(all_, &Accumulator::sums_tiles))
            visitor.hint = {ir::Hint::Kind::vectorize, 32};
        start();
        code_.when(out_.first_row > 0, [&] { code_.store(total_, partial(out_.item)); });
        walk(out_, visitor);
        code_.store(partial(out_.item), total_);
    }

    void fold_partials() {
        start();
        const int batch =
            out_.group.serial ? 1 : std::max(loads_in_flight / static_cast<int>(all_.size()), 8);
        code_.loop("i", {out_.item, out_.rows, out_.items * batch, ir::not_unrolled}, [&](const Expr& i) {
            const Expr others = code_.array(total_->type, "others", batch);
            code_.unrolled("k", batch, [&](const Expr& k) {
                code_.store(others[k],
                            partial(select(i + k * out_.items < out_.rows, i + k * out_.items, i)));
            });
            code_.unrolled("k", batch, [&](const Expr& k) {
                code_.continue_if(i + k * out_.items >= out_.rows);
                for (const Accumulator& each : all_) combine(each, others[k].member(each.field));
            });
        });
        code_.store(partial(out_.item), total_);
        code_.return_if(out_.items > 1);
        const DataType words(Type::u32, 2);
        for (const Accumulator& each : all_) {
            const Expr total = total_.member(each.field);
            const DataType element = each.is_pair() ? words : stored_type(out_.type_of(each.value));
            store_sample(
                out_, statistic_pointer(out_, each.value, element), each.channel,
                each.is_pair() && is_float(each.sample_type) ? call(words, "f64_bits", {total}) : total);
        }
    }

    Writer& out_;
    ir::Builder& code_;
    std::vector<Accumulator> all_;
    Expr total_ = variable(ir::named("Partial"), "total");
    Expr scratch_, partials_;
};

}  // namespace

void lower_totals(Writer& out) {
    Fold(out).run();
}

}  // namespace cloom::lower::reduce
