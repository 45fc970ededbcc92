// The schedule for reductions. Each work-item combines every `items`-th tile, and a second kernel folds the
// partial results. No step depends on the work-group size, so a float sum has one order on a device.
#include "base/samples.hpp"
#include "lower/memory.hpp"
#include "lower/pixel.hpp"
#include "lower/schedules.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::emit {
namespace {

using opdef::Reduction;

/// One channel of one result.
struct Accumulator {
    int value;
    int channel;
    Reduction kind;
    Type sample_type;
    std::string name;
    std::string type;
};

/// Writes the loops over the work-item's tiles. `position` is written inside them, after the stages.
void write_walk(Writer& out, const std::function<void()>& tile_start, const std::function<void()>& position,
                const std::function<void()>& tile_end) {
    out.code.line("const uint tiles = (uint)(width - 1) / TILE + 1;");
    const bool banded = out.group.banded;
    out.code.open("for (uint tile = {}; item < items && tile < tiles * {}; tile += items)",
                  banded ? "(item + items - slice.z) % items" : "item",
                  banded ? "(slice.y - slice.x)" : "height");
    out.code.line("const int x0 = tile % tiles * TILE, x1 = min(x0 + TILE, width), y = tile / tiles{};",
                  banded ? " + slice.x" : "");
    tile_start();
    std::set<int> runs;
    for (const int stage : out.group.stages) {
        out.graph.for_inputs(stage, [&](int slot, int value) {
            if (!out.group.serial && out.group.tile_width > 1 &&
                out.graph.call(stage).slot(slot).role == opdef::Role::point &&
                std::ranges::count(out.group.inputs, value) != 0)
                runs.insert(value);
        });
    }
    for (const int value : runs) {
        declare_run(out, value, 0);
        fetch_run(out, value, "y", 0);
        out.code.line("{} {}_tile[TILE * {}];", out.c_type(value), out.value_name(value),
                      out.channels_of(value));
        unpack_run(out, value, 0, out.value_name(value) + "_tile");
    }
    out.code.open(
        "{}", out.group.serial ? "for (int x = x0; x < x1; ++x)" : "UNROLL for (int i = 0; i < TILE; ++i)");
    if (!out.group.serial) {
        out.code.line("const int x = x0 + i;");
        out.code.line("if (x >= x1) continue;");
    }
    PixelWriter pixel(out);
    for (const int value : runs) pixel.take(value, out.value_name(value) + "_tile");
    for (const int stage : out.group.stages) pixel.compute(stage);
    position();
    out.code.close();
    tile_end();
    out.code.close();
}

class Fold {
public:
    explicit Fold(Writer& out) : out_(out), code_(out.code) {
        const graph::Call& call = out.graph.call(out.group.anchor);
        out.graph.for_results(out.group.anchor, [&](int slot, int value) {
            const graph::Operand& result = call.operands[slot];
            const Reduction kind = call.slot(slot).reduction;
            std::string type(opdef::c_name(result.type));
            if (kind == Reduction::sum)
                type = !is_float(result.type) ? "uint2" : out.limits.has_f64 ? "double" : "float2";
            for (int c = 0; c < result.channels; ++c)
                all_.push_back(
                    {value, c, kind, result.type, fmt::format("{}_{}", out.value_name(value), c), type});
        });
    }

    void run() {
        code_.verbatim(fixed_source("reduce.cl"));
        code_.open("typedef struct");
        for (const Accumulator& each : all_) code_.line("{} {};", each.type, each.name);
        code_.close(" Partial;");
        out_.declare("global Partial*", "scratch", {Binding::Kind::scratch});
        out_.declare("int", "partials", {Binding::Kind::partials});
        write_reduction();
        write_fold();
    }

private:
    static std::string start(const Accumulator& each) {
        if (each.kind == Reduction::sum) return fmt::format("({})(0)", each.type);
        if (each.sample_type == Type::i64) return each.kind == Reduction::min ? "LONG_MAX" : "LONG_MIN";
        return literal(each.sample_type, each.kind == Reduction::min ? HUGE_VAL : -HUGE_VAL);
    }

    /// A NaN loses every comparison, so extremes ignore it.
    void combine(const Accumulator& each, const std::string& other) {
        const std::string total = "total." + each.name;
        if (each.kind != Reduction::sum)
            return code_.line("{0} = {1} {2} {0} ? {1} : {0};", total, other,
                              each.kind == Reduction::min ? '<' : '>');
        if (each.type == "double") return code_.line("{} += {};", total, other);
        code_.line("{0} = add_to({0}, {1});", total, other);
    }

    /// A tile of such samples cannot overflow an int, and a plain sum vectorises.
    static bool sums_tiles(const Accumulator& each) {
        return each.kind == Reduction::sum && !is_float(each.sample_type) && size_of(each.sample_type) <= 2;
    }

    void open(const std::string& entry) {
        out_.open_kernel(entry);
        code_.line("if (item >= items) return;");
        code_.line("Partial total = {{{}}};",
                   list_of(static_cast<int>(all_.size()), [&](int i) { return start(all_[i]); }));
    }

    void write_reduction() {
        const auto for_tile_sums = [&](const std::function<void(const Accumulator&)>& write) {
            for (const Accumulator& each : all_) {
                if (sums_tiles(each)) write(each);
            }
        };
        const auto take_samples = [&] {
            for (const Accumulator& each : all_) {
                const std::string sample = fmt::format("{}[{}]", out_.value_name(each.value), each.channel);
                if (sums_tiles(each)) {
                    code_.line("{} += {};", each.name, sample);
                } else {
                    combine(each, each.type == "uint2" && each.sample_type == Type::i64
                                      ? fmt::format("as_uint2({})", sample)
                                      : sample);
                }
            }
        };
        open("reduce");
        if (out_.group.banded) code_.line("if (slice.x > 0) total = scratch[image * partials + item];");
        write_walk(
            out_,
            [&] { for_tile_sums([&](const Accumulator& each) { code_.line("int {} = 0;", each.name); }); },
            take_samples, [&] { for_tile_sums([&](const Accumulator& each) { combine(each, each.name); }); });
        code_.line("scratch[image * partials + item] = total;");
        code_.close();
    }

    void write_fold() {
        open("fold");
        code_.open("for (int i = item; i < rows; i += items)");
        code_.line("const Partial other = scratch[image * partials + i];");
        for (const Accumulator& each : all_) combine(each, "other." + each.name);
        code_.close();
        code_.line("scratch[image * partials + item] = total;");
        code_.line("if (items > 1) return;");
        for (const Accumulator& each : all_) {
            const bool as_bits = each.type == "uint2" || each.type == "float2";
            const std::string row = fmt::format("((global {}*)({}_data + image * {}_pitch))",
                                                as_bits ? "uint2" : stored_type(out_.type_of(each.value)),
                                                out_.value_name(each.value), out_.value_name(each.value));
            code_.line("{}", store_sample(out_.type_of(each.value), row, std::to_string(each.channel),
                                          each.type == "float2" ? fmt::format("f64_bits(total.{})", each.name)
                                                                : "total." + each.name));
        }
        code_.close();
    }

    Writer& out_;
    Code& code_;
    std::vector<Accumulator> all_;
};

/// Counts go to local memory if they fit, and from there to the result, which starts as zeros.
void write_count(Writer& out) {
    const int value =
        out.graph.value_at(out.group.anchor, out.graph.call(out.group.anchor).op->results.front());
    const std::string name = out.value_name(value);
    const int channels = out.channels_of(value);
    const std::size_t words = size_of(out.type_of(value)) / 4;
    const std::uint64_t capacity = std::min<std::uint64_t>(out.limits.local_memory_bytes / 8, 4096);
    Code& code = out.code;
    out.declare("int", "bins", {Binding::Kind::width, value});
    code.open("INLINE void add_count(global uint* result, int bin, uint count)");
    code.line("const uint before = atomic_add(result + bin * {}, count);", words);
    if (words == 2) code.line("if (before + count < before) atomic_inc(result + bin * 2 + 1);");
    code.close();
    out.open_kernel("count");
    code.line("local uint counts[{}];", capacity);
    code.line("global uint* const result = (global uint*)({0}_data + image * {0}_pitch);", name);
    code.line("const int kept = bins <= {} ? bins * {} : 0;", capacity / channels, channels);
    code.line("for (int i = get_local_id(0); i < kept; i += get_local_size(0)) counts[i] = 0;");
    code.line("barrier(CLK_LOCAL_MEM_FENCE);");
    const auto count_samples = [&] {
        for (int c = 0; c < channels; ++c) {
            code.open("if ({0}[{1}] >= 0 && {0}[{1}] < bins)", name, c);
            code.line("const int bin = {};", plus(fmt::format("{}[{}] * {}", name, c, channels), c));
            code.line("if (kept > 0) {};", out.group.serial ? "++counts[bin]" : "atomic_inc(counts + bin)");
            code.line("else add_count(result, bin, 1);");
            code.close();
        }
    };
    write_walk(out, [] {}, count_samples, [] {});
    code.line("barrier(CLK_LOCAL_MEM_FENCE);");
    code.line("for (int i = get_local_id(0); i < kept; i += get_local_size(0))");
    code.line("    if (counts[i] > 0) add_count(result, i, counts[i]);");
    code.close();
}

}  // namespace

void write_reduce(Writer& out) {
    write_operators(out, {});
    if (out.graph.call(out.group.anchor).op->counts()) return write_count(out);
    if (out.graph.call(out.group.anchor).op->writes()) {
        out.open_kernel("write");
        write_walk(out, [] {}, [] {}, [] {});
        return out.code.close();
    }
    Fold(out).run();
}

}  // namespace cloom::emit
