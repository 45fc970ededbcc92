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
    /// Gets the anchor's results at each position.
    std::function<void(const Site& site)> position;
    ir::Builder::Body tile_start = [] {};
    ir::Builder::Body tile_end = [] {};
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
        visitor.position(pixel.site);
    };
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

    /// A NaN loses every comparison, so extremes ignore it.
    void combine(const Accumulator& each, const Expr& other) {
        const Expr total = total_.member(each.field);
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

    void take_samples(const Site& site) {
        for (const Accumulator& each : all_) {
            const Expr sample = site.sample(each.value, each.channel), tile_sum = each.tile_sum();
            if (each.sums_tiles()) {
                code_.store(tile_sum, tile_sum + sample);
            } else {
                const bool as_words = each.is_pair() && each.sample_type == Type::i64;
                combine(each, as_words ? reinterpret(each.field->type, sample) : sample);
            }
        }
    }

    void reduce_tiles() {
        const auto for_tile_sums = [&](const std::function<void(const Accumulator&)>& visit) {
            for (const Accumulator& each : all_) {
                if (each.sums_tiles()) visit(each);
            }
        };
        start();
        code_.when(out_.first_row > 0, [&] { code_.store(total_, partial(out_.item)); });
        walk(out_,
             {[&](const Site& site) { take_samples(site); },
              [&] { for_tile_sums([&](const Accumulator& each) { code_.declare({each.tile_sum(), 0}); }); },
              [&] { for_tile_sums([&](const Accumulator& each) { combine(each, each.tile_sum()); }); }});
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
void count_bins(Writer& out) {
    ir::Builder& code = out.code;
    const int value =
        out.graph.value_at(out.group.anchor, out.graph.call(out.group.anchor).op->results.front());
    const int channels = out.channels_of(value);
    // Half of the local memory at most, so that two work-groups can share a compute unit.
    const auto capacity = static_cast<int>(std::min(out.limits.local_memory_bytes / 8, most_local_counts));
    const Expr bins = out.declare(Type::i32, "bins", {Binding::Kind::width, value});
    const std::string add_count = size_of(out.type_of(value)) == 8 ? "add_long_count" : "add_count";
    out.use_library("reduce.cl");
    out.kernel("count", [&] {
        const Expr counts = code.array(in_space(ir::Space::local, Type::u32), "counts", capacity);
        const Expr result = code.let("result", statistic_pointer(out, value, Type::u32));
        const Expr kept = code.let("kept", select(bins <= capacity / channels, bins * channels, 0));
        const ir::Range shared{work_item_query("get_local_id"), kept, work_item_query("get_local_size")};
        const auto count = [&](const Expr& bin) {
            const Expr place = counts[bin];
            code.when(
                kept > 0,
                [&] {
                    if (out.group.serial) return code.store(place, place + 1);
                    code.evaluate(ir::call(Type::u32, "atomic_inc", {counts + bin}));
                },
                [&] { code.evaluate(ir::call({}, add_count, {result, bin, 1})); });
        };
        const auto count_samples = [&](const Site& site) {
            for (int c = 0; c < channels; ++c) {
                const Expr sample = site.sample(value, c);
                code.when(sample >= 0 && sample < bins,
                          [&] { count(code.let(Type::i32, "bin", sample * channels + c)); });
            }
        };
        code.loop("i", shared, [&](const Expr& i) { code.store(counts[i], 0); });
        code.barrier();
        code.when(out.item < out.items, [&] { walk(out, {count_samples}); });
        code.barrier();
        code.loop("i", shared, [&](const Expr& i) {
            code.when(counts[i] > 0, [&] { code.evaluate(ir::call({}, add_count, {result, i, counts[i]})); });
        });
    });
}

void lower_reduction(Writer& out) {
    define_operators(out);
    out.graph.call(out.group.anchor).op->counts() ? count_bins(out) : Fold(out).run();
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
