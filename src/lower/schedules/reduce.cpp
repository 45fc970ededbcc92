// The schedule for a reduction, with the point stages before it. Each work-item combines every `items`-th
// tile, and a second kernel folds the partial results. No step depends on the work-group size, so a float sum
// has one order on a device.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/memory.hpp"
#include "lower/access/pixel.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/operators/operators.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::lower::reduce {
namespace {

using opdef::Reduction;

/// One work-item folds at most so many partial results, and there are at most two rounds of folding.
constexpr int fold_length = 256;
/// Enough for the threads of any CPU to share.
constexpr int most_serial_items = 64;
/// A GPU's work-item takes tiles of a word of bytes, and enough of them to outweigh its partial result.
constexpr int fold_tile_width = 4, pixels_per_item = 64;
/// The positions of a CPU's chunk, and the totals that it keeps side by side for a float.
constexpr int chunk_length = 256, float_lanes = 16;
/// Counts in local memory, which each work-group must clear and add to the result.
constexpr std::uint64_t most_local_counts = 4096;

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    int widest = 1;
    for (const int value : group.inputs) widest = std::max(widest, pixel_bytes(graph.values[value].format));
    // The tile fixes the order of a float sum, so nothing but the kind of device may choose it.
    group.serial = limits.is_cpu;
    group.tile_width = limits.is_cpu                           ? plan::serial_tile_width(limits)
                       : graph.call(group.anchor).op->counts() ? width_for_pixels_of(widest)
                                                               : fold_tile_width;
}

/// The work-items never depend on the slice, so that a float sum keeps its order.
plan::Launches launches(const plan::Grid& grid) {
    const graph::Call& call = grid.call;
    const bool serial = grid.group.serial, counts = call.op->counts();
    // Work-items that leave no partial results may be more.
    const int most_items = serial ? most_serial_items : (counts ? 2 : 1) * fold_length * fold_length;
    const int tiles_per_item = serial ? 1 : pixels_per_item / grid.group.tile_width;
    const auto items = static_cast<int>(std::min<std::int64_t>(
        divide_up<std::int64_t>(grid.tiles_across * call.domain.height, tiles_per_item), most_items));
    plan::Launches all{{plan::Launch{0, items, 1, grid.group_size}}, 1};
    if (counts) return all;
    if (items > fold_length) all.list.at(all.count++) = {1, fold_length, items, grid.group_size};
    all.list.at(all.count++) = {1, 1, std::min(items, fold_length), grid.group_size};
    for (const int result : call.op->results)
        all.scratch_bytes +=
            static_cast<std::size_t>(8 * call.domain.batch * items * call.operands[result].channels);
    return all;
}

/// What a kernel does as it walks over its tiles.
struct Visitor {
    /// Gets the anchor's results at each position, and its place in the tile.
    std::function<void(const Site& site, const Expr& place)> position;
    ir::Builder::Body tile_start = [] {};
    ir::Builder::Body tile_end = [] {};
    /// If it is set, a CPU goes through a tile in chunks. `position` then only notes each result at its place
    /// in the chunk, which leaves that loop free to run in lanes, and this takes so many of them.
    std::function<void(const Expr& count)> chunk_end = {};
};

/// On a GPU, fetches the tile of each image that a stage reads, in words.
std::vector<std::pair<int, Expr>> fetch_tiles(Writer& out, const Expr& y) {
    std::vector<std::pair<int, Expr>> tiles;
    for (const int value : out.group.inputs) {
        bool is_image = false;
        for (const int stage : out.group.stages) {
            out.graph.for_inputs(stage, [&](int slot, int input) {
                is_image = is_image ||
                           (input == value && out.graph.call(stage).slot(slot).role == opdef::Role::point);
            });
        }
        if (out.group.serial || !is_image) continue;
        const Run run(out, value);
        run.declare();
        run.fetch(y);
        tiles.emplace_back(value, out.code.array(out.type_of(value), out.value_name(value) + "_tile",
                                                 out.group.tile_width * out.channels_of(value)));
        run.unpack(tiles.back().second);
    }
    return tiles;
}

void visit_tile(Writer& out, const Expr& x1, const Expr& y, const Visitor& visitor) {
    const auto tiles = fetch_tiles(out, y);
    const auto visit = [&](const Expr& x, const Expr& i) {
        Pixel pixel(out, x, y);
        for (const auto& [value, samples] : tiles) pixel.take(value, samples + i * out.channels_of(value));
        for (const int stage : out.group.stages) {
            pixel.compute(stage);
            if (stage != out.group.anchor) pixel.store(stage);
        }
        visitor.position(pixel.site, i);
    };
    if (visitor.chunk_end) {
        return out.code.loop("start", {out.x0, x1, chunk_length}, [&](const Expr& start) {
            const Expr count = out.code.let("count", min(x1 - start, chunk_length));
            out.code.loop("i", {0, count}, [&](const Expr& i) { visit(out.code.let("x", start + i), i); });
            visitor.chunk_end(count);
        });
    }
    if (out.group.serial)
        return out.code.loop("x", {out.x0, x1}, [&](const Expr& x) { visit(x, x - out.x0); });
    out.code.unrolled("i", out.tile, [&](const Expr& i) {
        const Expr x = out.code.let("x", out.x0 + i);
        out.code.continue_if(x >= x1);
        visit(x, i);
    });
}

void walk(Writer& out, const Visitor& visitor) {
    ir::Builder& code = out.code;
    const Expr tiles = code.let("tiles", cast(Type::u32, out.width - 1) / out.tile + 1);
    const Expr first = out.group.banded ? (out.item + out.items - out.slice.lane(2)) % out.items : out.item;
    code.loop("tile", {cast(Type::u32, first), tiles * (out.end_row - out.first_row), out.items},
              [&](const Expr& tile) {
                  code.declare({out.x0, tile % tiles * out.tile, true});
                  const Expr x1 = code.let("x1", min(out.x0 + out.tile, out.width));
                  const Expr y = code.let(Type::i32, "y", tile / tiles + out.first_row);
                  visitor.tile_start();
                  visit_tile(out, x1, y, visitor);
                  visitor.tile_end();
              });
}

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
        start();
        code_.when(out_.first_row > 0, [&] { code_.store(total_, partial(out_.item)); });
        walk(out_, visitor);
        code_.store(partial(out_.item), total_);
    }

    void fold_partials() {
        start();
        code_.loop("i", {out_.item, out_.rows, out_.items}, [&](const Expr& i) {
            const Expr other = code_.let("other", partial(i));
            for (const Accumulator& each : all_) combine(each, other.member(each.field));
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

/// Counts go to local memory if they fit, and from there to the result, which starts as zeros.
class Count {
public:
    explicit Count(Writer& out)
        : out_(out),
          code_(out.code),
          value_(out.graph.value_at(out.group.anchor, out.graph.call(out.group.anchor).op->results.front())),
          channels_(out.channels_of(value_)),
          bins_(out.declare(Type::i32, "bins", {Binding::Kind::width, value_})) {}

    void run() {
        out_.use_library("reduce.cl");
        out_.kernel("count", [&] { count(); });
    }

private:
    void count() {
        // Half of the local memory at most, so that two work-groups can share a compute unit.
        const auto capacity =
            static_cast<int>(std::min(out_.limits.local_memory_bytes / 8, most_local_counts));
        const bool serial = out_.group.serial;
        counts_ = code_.array(in_space(ir::Space::local, Type::u32), "counts", capacity + (serial ? 1 : 0));
        result_ = code_.let("result", statistic_pointer(out_, value_, Type::u32));
        kept_ = code_.let("kept", select(bins_ <= capacity / channels_, bins_ * channels_, 0));
        // Neighbours often fall into one bin, and on a CPU each count would wait for the last. So they take
        // turns among several copies of the counts.
        const Expr copies = serial ? code_.let("copies", select(kept_ <= capacity / 4, 4, 1)) : 1;
        const Expr own = work_item_query("get_local_id"), sharers = work_item_query("get_local_size");
        code_.loop("i", {own, kept_ * copies, sharers}, [&](const Expr& i) { code_.store(counts_[i], 0); });
        code_.barrier();
        code_.when(out_.item < out_.items,
                   [&] { serial ? count_in_chunks(copies, capacity) : count_at_once(); });
        code_.barrier();
        code_.loop("i", {own, kept_, sharers}, [&](const Expr& i) {
            if (serial)
                code_.loop("copy", {1, copies}, [&](const Expr& copy) {
                    code_.store(counts_[i], counts_[i] + counts_[i + copy * kept_]);
                });
            code_.when(counts_[i] > 0, [&] { add_to_result(i, counts_[i]); });
        });
    }

    void add_to_result(const Expr& bin, const Expr& count) {
        const char* function = size_of(out_.type_of(value_)) == 8 ? "add_long_count" : "add_count";
        code_.evaluate(ir::call({}, function, {result_, bin, count}));
    }

    void count_at_once() {
        const auto count_sample = [&](const Expr& bin) {
            code_.when(
                kept_ > 0, [&] { code_.evaluate(ir::call(Type::u32, "atomic_inc", {counts_ + bin})); },
                [&] { add_to_result(bin, 1); });
        };
        walk(out_, {[&](const Site& site, const Expr&) {
                 for (int c = 0; c < channels_; ++c) {
                     const Expr sample = site.sample(value_, c);
                     code_.when(sample >= 0 && sample < bins_,
                                [&] { count_sample(code_.let(Type::i32, "bin", sample * channels_ + c)); });
                 }
             }});
    }

    /// What lies in no bin goes to a spare count.
    void count_in_chunks(const Expr& copies, int spare) {
        const Expr places = code_.array(Type::i32, "places", chunk_length * channels_);
        const Expr nowhere = code_.let("nowhere", select(kept_ > 0, spare, -1));
        const auto note = [&](const Site& site, const Expr& i) {
            for (int c = 0; c < channels_; ++c) {
                const Expr sample = site.sample(value_, c);
                code_.store(
                    places[i * channels_ + c],
                    select((sample >= 0) & (sample < bins_),
                           cast(Type::i32, sample) * channels_ + c + (i & (copies - 1)) * kept_, nowhere));
            }
        };
        const auto take = [&](const Expr& count) {
            const auto for_places = [&](const ir::Builder::LoopBody& body) {
                code_.loop("i", {0, count * channels_, 1, {ir::Hint::Kind::unroll, 8}},
                           [&](const Expr& i) { body(places[i]); });
            };
            code_.when(
                kept_ > 0,
                [&] {
                    for_places([&](const Expr& place) { code_.store(counts_[place], counts_[place] + 1); });
                },
                [&] {
                    for_places(
                        [&](const Expr& place) { code_.when(place >= 0, [&] { add_to_result(place, 1); }); });
                });
        };
        walk(out_, {.position = note, .chunk_end = take});
    }

    Writer& out_;
    ir::Builder& code_;
    int value_, channels_;
    Expr bins_, counts_, result_, kept_;
};

void lower_reduction(Writer& out) {
    define_operators(out);
    out.graph.call(out.group.anchor).op->counts() ? Count(out).run() : Fold(out).run();
}

}  // namespace
}  // namespace cloom::lower::reduce

namespace cloom::schedules {

extern const plan::Schedule reduce{.name = "reduce",
                                   .accepts = [](const graph::Call& call, const DeviceLimits&,
                                                 const plan::Options&) { return call.op->reduces(); },
                                   .ends_kernel = "a reduction must end before its result is read",
                                   .obstacle_before = [](const plan::Fusion& fusion) -> std::string_view {
                                       return fusion.is_point ? ""
                                                              : "only point operators fuse into a reduction";
                                   },
                                   .choose_tile = lower::reduce::choose_tile,
                                   .launches = lower::reduce::launches,
                                   .lower = lower::reduce::lower_reduction};

}  // namespace cloom::schedules
