#include "base/samples.hpp"
#include "lower/access/memory.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/reduction/walk.hpp"

#include <algorithm>
#include <bit>

namespace cloom::lower::reduce {
namespace {

using opdef::Reduction;

/// The totals that a CPU keeps side by side for a float.
constexpr int float_lanes = 16;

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
    Expr chunk_sum() const { return ir::variable(Type::u16, field->name + "_of_chunk"); }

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
        folded_ = out_.declare(Type::i32, "folded", {Binding::Kind::folded});
        if (may_end_in_one(out_.group, out_.limits))
            zeros_ = out_.declare(ir::global_pointer(Type::u32), "zeros", {Binding::Kind::zeros});
        out_.kernel("reduce", [&] {
            declare_crew();
            reduce_tiles();
            if (!zeros_.empty())
                in_the_last_group(out_, folded_, zeros_ + out_.image,
                                  [&] { fold_partials(ir::truth(true)); });
        });
        out_.kernel("fold", [&] {
            declare_crew();
            fold_partials(equal(out_.item, 0));
        });
    }

private:
    /// Each image has a total for each work-item, which lasts from one slice to the next, and then room for
    /// one for each crew.
    Expr partial(const Expr& index) const { return scratch_[2 * out_.image * partials_ + index]; }

    /// LLVM keeps floats in their order, so one running total would keep the loop scalar.
    bool has_lanes(const Accumulator& each) const {
        return out_.group.serial && is_float(each.sample_type) && !each.is_pair();
    }

    /// A chunk of bytes cannot overflow 16 bits, of which a vector holds twice as many.
    bool sums_chunks(const Accumulator& each) const {
        static_assert(chunk_length * UINT8_MAX <= UINT16_MAX);
        return out_.group.serial && each.kind == Reduction::sum && each.sample_type == Type::u8;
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

    void declare_total() {
        Exprs identities;
        for (const Accumulator& each : all_) identities.push_back(each.identity());
        code_.declare({total_, list(identities)});
    }

    void take_partial(const Expr& place) {
        const Expr other = code_.let("other", place);
        for (const Accumulator& each : all_) combine(each, other.member(each.field));
    }

    int crew_lanes() const { return crew_size(out_.graph.call(out_.group.anchor), out_.limits); }

    void declare_crew() {
        if (!out_.group.serial)
            totals_ = code_.array(in_space(ir::Space::local, total_->type), "totals", crew_lanes());
    }

    /// Runs `body` for each lane of a GPU's crew, and combines their totals two by two. `finish` runs once,
    /// with the result. A work-group of any size gives the same bits.
    void in_a_crew(const ir::Builder::LoopBody& body, const ir::Builder::Body& finish) {
        const int lanes = crew_lanes();
        share_among_items(out_, lanes, [&](const Expr& lane) {
            declare_total();
            body(lane);
            code_.store(totals_[lane], total_);
        });
        code_.loop("round", {1, std::countr_zero(static_cast<unsigned>(lanes)) + 1, 1, ir::not_unrolled},
                   [&](const Expr& round) {
                       const Expr apart = code_.let("apart", lanes >> round);
                       code_.barrier();
                       share_among_items(out_, apart, [&](const Expr& lane) {
                           code_.declare({total_, totals_[lane]});
                           take_partial(totals_[lane + apart]);
                           code_.store(totals_[lane], total_);
                       });
                   });
        code_.when(equal(work_item_query("get_local_id"), 0), [&] {
            code_.declare({total_, totals_[0]});
            finish();
        });
    }

    void take_samples(const Site& site, const Expr& place) {
        for (const Accumulator& each : all_) {
            const Expr sample = site.sample(each.value, each.channel);
            if (each.sums_tiles()) {
                const Expr sum = sums_chunks(each) ? each.chunk_sum() : each.tile_sum();
                code_.store(sum, sum + sample);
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
            if (sums_chunks(each)) code_.declare({each.chunk_sum(), 0});
            if (!has_lanes(each)) continue;
            code_.declare({chunk_of(each)});
            code_.declare({lanes_of(each), ir::list(Exprs(float_lanes, each.identity()))});
        }
    }

    void take_chunk(const Expr& count) {
        for (const Accumulator& each : all_) {
            if (sums_chunks(each)) {
                code_.store(each.tile_sum(), each.tile_sum() + each.chunk_sum());
                code_.store(each.chunk_sum(), 0);
            }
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
        if (std::ranges::any_of(
                all_, [&](const Accumulator& each) { return has_lanes(each) || sums_chunks(each); }))
            visitor.chunk_end = [&](const Expr& count) { take_chunk(count); };
        // By itself, LLVM adds up only eight bytes at a time.
        if (std::ranges::all_of(all_, &Accumulator::sums_tiles))
            visitor.hint = {ir::Hint::Kind::vectorize, 32};
        const auto walk_on = [&] {
            code_.when(out_.first_row > 0, [&] { code_.store(total_, partial(out_.item)); });
            walk(out_, visitor);
            if (out_.group.serial || out_.group.banded) code_.store(partial(out_.item), total_);
        };
        if (out_.group.serial) {
            declare_total();
            walk_on();
            return finish_if_alone(1);
        }
        // If the work-groups are smaller than planned, there are more of them than crews.
        const int lanes = crew_lanes();
        const Expr crew = code_.let("crew", out_.item / work_item_query("get_local_size"));
        const Expr has_work = crew < out_.items / lanes;
        in_a_crew(
            [&](const Expr& lane) {
                code_.let(out_.item->name, crew * lanes + lane);
                code_.when(has_work, walk_on);
            },
            [&] {
                code_.when(has_work, [&] {
                    code_.store(partial(partials_ + crew), total_);
                    finish_if_alone(lanes);
                });
            });
    }

    /// The only partial result needs no folding.
    void finish_if_alone(int lanes) {
        if (!out_.group.banded) code_.when(equal(partials_, lanes), [&] { store_results(); });
    }

    /// On a GPU, the work-group stores the results if `is_due`.
    void fold_partials(const Expr& is_due) {
        if (out_.group.serial) {
            declare_total();
            code_.loop("i", {0, folded_}, [&](const Expr& i) { take_partial(partial(i)); });
            return store_results();
        }
        const int lanes = crew_lanes();
        in_a_crew(
            [&](const Expr& lane) {
                code_.loop("i", {lane, folded_, lanes, {ir::Hint::Kind::unroll, 4}},
                           [&](const Expr& i) { take_partial(partial(partials_ + i)); });
            },
            [&] { code_.when(is_due, [&] { store_results(); }); });
    }

    void store_results() {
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
    Expr scratch_, partials_, folded_, zeros_, totals_;
};

}  // namespace

int crew_size(const graph::Call& call, const DeviceLimits& limits) {
    constexpr std::uint64_t most_lanes = 128;
    std::uint64_t lanes = most_lanes;
    while (lanes > 1 && 2 * lanes * partial_bytes(call) > limits.local_memory_bytes) lanes /= 2;
    return static_cast<int>(lanes);
}

std::size_t partial_bytes(const graph::Call& call) {
    std::size_t bytes = 0;
    for (const int result : call.op->results)
        bytes += 8 * static_cast<std::size_t>(call.operands[result].channels);
    return bytes;
}

void lower_totals(Writer& out) {
    Fold(out).run();
}

}  // namespace cloom::lower::reduce
