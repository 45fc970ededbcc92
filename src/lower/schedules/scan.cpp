// The schedule for a scan: a running sum, minimum or maximum along each line, which is a row or a column.
// The point stages before and after it run in the same kernel.
//
// A line is cut into blocks of 16. A result is the running total inside its block, added to the running total
// of the whole blocks before it. A CPU's work-item walks along its lines. A GPU's work-group takes a tile at
// a time through local memory, and scans its blocks side by side. Both keep that order, so a float sum has
// the same bits whatever the tile, the work-group's size and the bands.
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/memory.hpp"
#include "lower/access/sampling.hpp"
#include "lower/operators/conversions.hpp"
#include "lower/operators/operators.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::lower::scan {
namespace {

using opdef::Reduction;

constexpr int block = 16;
/// The columns that a CPU's work-item walks down. An image should have some for each thread.
constexpr int walked_columns = 256;
/// A line has few work-groups, so each needs many work-items with several loads under way to hide their wait.
constexpr std::size_t shared_group_size = 256;
constexpr int loads_in_flight = 8;

/// What a work-group holds in local memory.
struct Tile {
    int lines;
    int length;
};

/// Along rows, and down columns. Sixteen columns of words fill whole sectors of a GPU's memory.
constexpr Tile largest_row_tile{4, 512}, largest_column_tile{16, 256};

bool goes_down(const graph::Call& call) {
    return call.op->scan.goes_down;
}

const graph::Operand& result_of(const graph::Call& call) {
    return call.operands[call.op->returned];
}

/// A slice of rows may end inside a block, so down the columns of bands each work-item carries its own on.
bool walks(const plan::Group& group, const graph::Call& call) {
    return group.serial || (group.banded && goes_down(call));
}

/// It takes at most half of the local memory, so that two work-groups can share a compute unit.
Tile shared_tile(const graph::Call& call, const DeviceLimits& limits) {
    const std::uint64_t bytes = size_of(register_of(result_of(call).type)) * result_of(call).channels;
    const auto is_too_large = [&](Tile tile) {
        return bytes * tile.lines * (tile.length / block * (block + 2) + 1) > limits.local_memory_bytes / 2;
    };
    Tile tile = goes_down(call) ? largest_column_tile : largest_row_tile;
    while (tile.length > block && is_too_large(tile)) tile.length /= 2;
    while (tile.lines > 1 && is_too_large(tile)) tile.lines /= 2;
    return tile;
}

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    const graph::Call& call = graph.call(group.anchor);
    if (!walks(group, call)) {
        const Tile tile = shared_tile(call, limits);
        group.tile_width = goes_down(call) ? tile.lines : tile.length;
    } else if (group.serial && goes_down(call)) {
        group.tile_width = std::min(walked_columns, plan::serial_tile_width(limits));
    }
}

plan::Launches launches(const plan::Grid& grid) {
    const graph::Call& call = grid.call;
    plan::Launches all{{}, 1};
    plan::Launch& launch = all.list[0];
    if (walks(grid.group, call)) {
        launch.group_size = grid.group_size;
        launch.rows = goes_down(call) ? static_cast<int>(grid.height) : 1;
        launch.items = static_cast<int>(goes_down(call) ? grid.tiles_across : grid.height);
        // Two totals of up to eight bytes for each column's samples. The images of a batch take turns.
        if (grid.group.banded && goes_down(call))
            all.scratch_bytes =
                static_cast<std::size_t>(2 * 8 * call.domain.width * result_of(call).channels);
        return all;
    }
    const Tile tile = shared_tile(call, grid.limits);
    const std::int64_t groups =
        divide_up<std::int64_t>(goes_down(call) ? call.domain.width : grid.height, tile.lines);
    // A line of one sample would leave most of them idle, and the work-items are counted with an int.
    const std::int64_t useful = std::min<std::int64_t>(
        tile.lines * (goes_down(call) ? grid.height : call.domain.width), INT32_MAX / groups);
    launch.group_size =
        std::min({shared_group_size, grid.limits.work_group_size, static_cast<std::size_t>(useful)});
    launch.rows = goes_down(call) ? tile.length : tile.lines;
    launch.items = static_cast<int>(groups * static_cast<std::int64_t>(launch.group_size));
    return all;
}

class Lowering {
public:
    explicit Lowering(Writer& out)
        : out_(out),
          code_(out.code),
          call_(out.graph.call(out.group.anchor)),
          sampling_(out),
          result_(out.graph.value_at(out.group.anchor, call_.op->returned)),
          type_(result_of(call_).type),
          channels_(result_of(call_).channels),
          is_sum_(call_.op->scan.by == Reduction::sum),
          // Only unsigned sums are defined to wrap.
          total_type_(!is_sum_ || is_float(type_) ? DataType(type_)
                      : type_ == Type::i64        ? ir::named("ulong")
                                                  : DataType(Type::u32)) {}

    void run() {
        define_operators(out_, {[&](int stage, int slot) { return sampling_.reader(stage, slot); }});
        if (out_.group.banded && goes_down(call_))
            carried_ = out_.declare(global_pointer(total_type_), "carried", {Binding::Kind::scratch});
        out_.kernel("scan", [&] {
            if (call_.op->has(opdef::Role::sampler)) sampling_.pack();
            if (!walks(out_.group, call_)) return share_tiles();
            code_.return_if(out_.item >= out_.items);
            goes_down(call_) ? walk_down() : walk_across();
        });
    }

private:
    using ForChannel = std::function<Expr(int channel)>;

    Expr identity() const {
        if (is_sum_) return 0;
        return call_.op->scan.by == Reduction::min ? greatest_of(type_) : least_of(type_);
    }

    /// A NaN loses every comparison, so extremes ignore it.
    Expr combined(const Expr& total, const Expr& next) const {
        if (is_sum_) return total + next;
        return select(call_.op->scan.by == Reduction::min ? next < total : next > total, next, total);
    }

    void for_channels(const std::function<void(int)>& body) const {
        for (int c = 0; c < channels_; ++c) body(c);
    }

    /// Runs the stages that come before the anchor in the group's order.
    void compute_before(Pixel& pixel, bool stores) {
        for (const int stage : out_.group.stages) {
            if (stage == out_.group.anchor) return;
            if (sampling_.is_sampled(stage)) continue;
            pixel.compute(stage);
            if (stores) pixel.store(stage);
        }
    }

    /// Calls the anchor's function, and gives what it returns.
    ForChannel compute_term(Pixel& pixel) {
        pixel.site.reader = [&](int slot, int c) {
            return sampling_.reader_fields(pixel.site, out_.group.anchor, slot, c);
        };
        pixel.compute(out_.group.anchor);
        return [&](int c) { return cast(total_type_, pixel.site.sample(result_, c)); };
    }

    /// Makes `total` the anchor's result, and runs the stages after it.
    void finish(Pixel& pixel, const ForChannel& total) {
        for_channels([&](int c) { code_.store(pixel.site.sample(result_, c), total(c)); });
        const std::vector<int>& stages = out_.group.stages;
        for (auto stage = std::ranges::find(stages, out_.group.anchor); stage != stages.end(); ++stage) {
            if (*stage != out_.group.anchor) pixel.compute(*stage);
            pixel.store(*stage);
        }
    }

    /// Only a float sum depends on its order, so any other walk is one long block.
    bool walks_in_blocks() const { return is_sum_ && is_float(type_); }

    /// Declares a walk's totals for `count` samples: inside the block, and of the blocks before.
    void start_walk(int count) {
        running_ = code_.array(total_type_, "running", count);
        before_ = code_.array(total_type_, "before", count);
        code_.loop("i", {0, count}, [&](const Expr& i) {
            code_.store(running_[i], identity());
            code_.store(before_[i], identity());
        });
    }

    void close_block_at(const Expr& place, int count) {
        code_.when(ir::truth(walks_in_blocks()) && equal(place & (block - 1), 0), [&] {
            code_.loop("i", {0, count}, [&](const Expr& i) {
                code_.store(before_[i], combined(before_[i], running_[i]));
                code_.store(running_[i], identity());
            });
        });
    }

    /// One pixel of a walk, whose totals start at the index `first`.
    void step(const Expr& x, const Expr& y, const Expr& first) {
        Pixel pixel(out_, x, y);
        compute_before(pixel, true);
        const ForChannel term = compute_term(pixel);
        for_channels(
            [&](int c) { code_.store(running_[first + c], combined(running_[first + c], term(c))); });
        finish(pixel, [&](int c) {
            return walks_in_blocks() ? combined(before_[first + c], running_[first + c])
                                     : running_[first + c];
        });
    }

    void walk_across() {
        const Expr y = code_.let("y", out_.first_row + out_.item);
        start_walk(channels_);
        code_.loop("x", {0, out_.width}, [&](const Expr& x) {
            close_block_at(x, channels_);
            step(x, y, 0);
        });
    }

    void walk_down() {
        const int count = out_.group.tile_width * channels_;
        const Expr x0 = code_.let("x0", out_.item * out_.tile);
        const Expr columns = code_.let("columns", min(out_.tile, out_.width - x0));
        const auto for_carried = [&](const std::function<void(const Expr& kept, const Expr& total)>& move) {
            code_.loop("i", {0, columns * channels_}, [&](const Expr& i) {
                move(carried_[2 * (x0 * channels_ + i)], running_[i]);
                move(carried_[2 * (x0 * channels_ + i) + 1], before_[i]);
            });
        };
        start_walk(count);
        code_.when(out_.first_row > 0, [&] {
            for_carried([&](const Expr& kept, const Expr& total) { code_.store(total, kept); });
        });
        code_.loop("y", {out_.first_row, out_.end_row}, [&](const Expr& y) {
            close_block_at(y, count);
            code_.loop("i", {0, columns},
                       [&](const Expr& i) { step(code_.let("x", x0 + i), y, i * channels_); });
        });
        if (out_.group.banded)
            for_carried([&](const Expr& kept, const Expr& total) { code_.store(kept, total); });
    }

    /// The work-items of a group take turns at `count` pieces of work, so their number never matters.
    void share(std::string counter, int count, const ir::Builder::LoopBody& body) {
        code_.loop(std::move(counter),
                   {work_item_query("get_local_id"), count, work_item_query("get_local_size")}, body);
    }

    /// The same for the tile's positions, several at a turn. A work-item always gets the same ones, so it can
    /// refill them for the next tile with no barrier.
    void share_positions(ir::Hint hint, const ir::Builder::LoopBody& body) {
        const int apart = tile_.lines * tile_.length / loads_in_flight;
        share("first", apart, [&](const Expr& first) {
            code_.loop("k", {0, loads_in_flight, 1, hint},
                       [&](const Expr& k) { body(code_.let("p", first + k * apart)); });
        });
    }

    /// Where `p` of `count` things, in the order of the image's memory, lies among the tile's lines and along
    /// one.
    std::pair<Expr, Expr> line_and_place(const Expr& p, int count) const {
        const int each = count / tile_.lines;
        return goes_down(call_) ? std::pair(p % tile_.lines, p / tile_.lines) : std::pair(p / each, p % each);
    }

    /// A gap after each 16 samples spreads the blocks over the banks of local memory.
    Expr held_at(int channel, const Expr& p) const { return running_[channel][p + p / block]; }
    Expr held_at(int channel, const Expr& line, const Expr& place) const {
        return held_at(channel, goes_down(call_) ? place * tile_.lines + line : line * tile_.length + place);
    }

    void share_tiles() {
        tile_ = shared_tile(call_, out_.limits);
        const int positions = tile_.lines * tile_.length, blocks = tile_.length / block;
        const DataType shared = in_space(ir::Space::local, total_type_);
        running_ = code_.declare({variable(shared, "running", {channels_, positions + positions / block})});
        // Each line has one more, for the blocks of the next tile.
        before_ = code_.declare({variable(shared, "before", {channels_, tile_.lines, blocks + 1})});
        const bool down = goes_down(call_);
        const Expr first_line =
            code_.let("first_line", out_.item / work_item_query("get_local_size") * tile_.lines +
                                        (down ? 0 : out_.first_row));
        const Expr end_line = down ? out_.width : out_.end_row, length = down ? out_.height : out_.width;
        const auto pixel_at = [&](const Expr& line, const Expr& place) {
            const Expr x = code_.let("x", down ? line : place), y = code_.let("y", down ? place : line);
            return Pixel(out_, x, y);
        };
        share("line", tile_.lines, [&](const Expr& line) {
            for_channels([&](int c) { code_.store(before_[c][line][blocks], identity()); });
        });
        // If the kernel runs in smaller groups than planned, there are more groups than tiles.
        code_.loop(
            "start", {0, select(first_line < end_line, length, 0), tile_.length}, [&](const Expr& start) {
                // A term past the image's edge changes no result inside, so any will do, and no load
                // branches.
                share_positions(ir::fully_unrolled, [&](const Expr& p) {
                    const auto [line, place] = line_and_place(p, positions);
                    Pixel pixel =
                        pixel_at(min(first_line + line, end_line - 1), min(start + place, length - 1));
                    compute_before(pixel, false);
                    const ForChannel term = compute_term(pixel);
                    for_channels([&](int c) { code_.store(held_at(c, p), term(c)); });
                });
                scan_tile();
                share_positions({}, [&](const Expr& p) {
                    const std::pair<Expr, Expr> at = line_and_place(p, positions);
                    code_.continue_if(first_line + at.first >= end_line || start + at.second >= length);
                    Pixel pixel = pixel_at(first_line + at.first, start + at.second);
                    compute_before(pixel, true);
                    pixel.prepare(out_.group.anchor);
                    finish(pixel, [&](int c) {
                        return combined(before_[c][at.first][at.second / block], held_at(c, p));
                    });
                });
            });
    }

    /// Turns the terms in local memory into running totals: first inside each block, and then of the blocks.
    void scan_tile() {
        const int blocks = tile_.length / block;
        code_.barrier();
        share("b", tile_.lines * blocks, [&](const Expr& b) {
            const std::pair<Expr, Expr> at = line_and_place(b, tile_.lines * blocks);
            for_channels([&](int c) {
                const Expr total = code_.var(total_type_, fmt::format("total{}", c), identity());
                code_.unrolled("k", block, [&](const Expr& k) {
                    const Expr held = held_at(c, at.first, at.second * block + k);
                    code_.store(total, combined(total, held));
                    code_.store(held, total);
                });
            });
        });
        code_.barrier();
        share("line", tile_.lines, [&](const Expr& line) {
            for_channels([&](int c) {
                const Expr total =
                    code_.var(total_type_, fmt::format("total{}", c), before_[c][line][blocks]);
                code_.unrolled("b", blocks, [&](const Expr& b) {
                    code_.store(before_[c][line][b], total);
                    code_.store(total, combined(total, held_at(c, line, b * block + (block - 1))));
                });
                code_.store(before_[c][line][blocks], total);
            });
        });
        code_.barrier();
    }

    Writer& out_;
    ir::Builder& code_;
    const graph::Call& call_;
    Sampling sampling_;
    int result_;
    Type type_;
    int channels_;
    bool is_sum_;
    DataType total_type_;
    Tile tile_{};
    /// The totals inside each block, and of the blocks before it: a work-item's own, or its group's.
    Expr running_, before_;
    /// Both of those, from one slice of rows to the next.
    Expr carried_;
};

}  // namespace
}  // namespace cloom::lower::scan

namespace cloom::schedules {

extern const plan::Schedule scan{
    .name = "scan",
    .accepts = [](const graph::Call& call, const DeviceLimits&,
                  const plan::Options&) { return call.op->scans(); },
    .obstacle_after = [](const plan::Fusion& fusion) -> std::string_view {
        return fusion.has_only_points ? "" : "only point operators fuse around a scan";
    },
    .obstacle_before = [](const plan::Fusion& fusion) -> std::string_view {
        return fusion.is_point ? sampling_obstacle(fusion) : "only point operators fuse around a scan";
    },
    .choose_tile = lower::scan::choose_tile,
    .launches = lower::scan::launches,
    .lower = [](lower::Writer& out) { lower::scan::Lowering(out).run(); }};

}  // namespace cloom::schedules
