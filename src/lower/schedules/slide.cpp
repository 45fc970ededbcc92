// The schedule for a large window that is a sum, an extreme or a median, with the point stages after it. It
// never calls the operator's function: the header has said what that gives, so neighbouring windows can share
// their work.
#include "base/samples.hpp"
#include "lower/access/memory.hpp"
#include "lower/schedules/slide_kernel.hpp"
#include "plan/schedule.hpp"

#include <algorithm>

namespace cloom::lower::slide {
namespace {

using graph::Slide;
using opdef::Combination;

/// Neighbours that share the middle of their windows. A block must be shorter than the window, and a GPU has
/// registers for the longest only where it packs sums of bytes.
constexpr int short_block = 8, long_block = 16, longest_block = 32;
/// Down the columns, a GPU's work-item takes one word of bytes. Its tile grows taller while each compute
/// unit keeps so many work-items, until the window's first rows are a small part of it.
constexpr int column_tile_width = 4, columns_per_unit = 1280, tallest_column = 128;
/// The histograms of so many columns stay in a CPU's second cache.
constexpr int median_tile_width = 512;

bool can_bisect(const graph::Call& call) {
    if (!call.op->has(opdef::Role::window) || call.slot(call.first_image()).combines != Combination::median)
        return false;
    const graph::Operand& window = call.operands[call.first_image()];
    const int side = std::max(window.span.x, window.span.y);
    return side >= smallest_bisected && side <= largest_bisected && size_of(window.type) <= 4;
}

bool accepts(const graph::Call& call, const DeviceLimits& limits, const plan::Options& options) {
    if (options.check || call.planar) return false;
    if (options.serial && limits.is_cpu && can_bisect(call)) return true;
    const bool has_taps = call.slide == Slide::taps || call.slide == Slide::taps_down;
    return has_taps ? options.serial && limits.is_cpu : call.slide != Slide::none;
}

std::string_view obstacle_after(const plan::Fusion& fusion) {
    if (!fusion.has_only_points) return "its window is too large to share a kernel with another window";
    const graph::Graph& graph = fusion.graph;
    const graph::Call& own = graph.call(fusion.stage);
    const int channels = own.operands[own.op->results.front()].channels;
    const bool loads_others = fusion.group.serial && fusion.limits.is_cpu;
    bool fits = true;
    for (const int other : fusion.group.stages) {
        const graph::Call& call = graph.call(other);
        fits = fits && call.works_on_samples() && !graph.has_texture(other);
        graph.for_inputs(other, [&](int slot, int value) {
            const int producer = graph.values[value].stage;
            fits = fits && (call.slot(slot).role == opdef::Role::table || producer == fusion.stage ||
                            std::ranges::count(fusion.group.stages, producer) != 0 ||
                            (loads_others && call.operands[slot].channels == channels));
        });
    }
    return fits           ? ""
           : loads_others ? "only steps that treat each sample alike fuse after a long window"
                          : "only steps on its own samples fuse after a long window";
}

/// Whether the stage sums a line of integers exactly, in a way that no order of the lines can change.
bool sums_lines(const graph::Call& call, Slide direction) {
    return call.slide == direction && call.op->builtin && call.border() != Border::constant &&
           call.slot(call.first_image()).combines == Combination::sum;
}

/// On a CPU, sums along the rows join the sums down the columns that alone read them, as in a box filter.
std::string_view obstacle_before(const plan::Fusion& fusion) {
    const graph::Graph& graph = fusion.graph;
    const plan::Group& group = fusion.group;
    bool joins = group.serial && fusion.limits.is_cpu && !group.banded && fusion.is_read_in_window &&
                 sums_lines(graph.call(fusion.stage), Slide::across) &&
                 sums_lines(graph.call(group.anchor), Slide::down);
    for (int reader = fusion.stage + 1; joins && reader < graph.stage_count(); ++reader) {
        graph.for_inputs(reader, [&](int, int value) {
            const graph::Value& read = graph.values[value];
            if (read.stage == fusion.stage && (reader != group.anchor || read.wanted)) joins = false;
        });
    }
    return joins ? "" : "a large window would compute it again for each tap";
}

void choose_tile(plan::Group& group, const graph::Graph& graph, const DeviceLimits& limits) {
    const graph::Call& call = graph.call(group.anchor);
    const graph::Operand& window = call.operands[call.first_image()];
    const bool is_sum = call.slot(call.first_image()).combines == Combination::sum;
    // Its long work-items keep whole lines, which no GPU has room for.
    group.serial = group.serial && limits.is_cpu;
    if (call.slide == Slide::median) {
        // A GPU's work-item takes one column of samples.
        group.flat = !group.serial;
        group.block = 1;
        group.tile_width = group.serial ? median_tile_width : 1;
        return;
    }
    group.flat = call.slide == Slide::down;
    const bool has_room = group.serial || (is_sum && pixel_bytes(window.format) == 1);
    const bool is_long = std::max(window.span.x, window.span.y) >= graph::long_slide;
    group.block = !is_long ? short_block : has_room ? longest_block : long_block;
    // A sum can drop the row that leaves it, so it needs no blocks.
    if (group.flat && is_sum) group.block = 1;
    if (group.serial) {
        // Three lines across, or a block of rows down, should stay in the first cache.
        const graph::Call& last = graph.call(last_slide(group, graph));
        const int bytes = pixel_bytes(last.operands[last.op->results.front()].format);
        group.tile_width =
            plan::serial_tile_width(limits) / ((group.flat ? group.block > 1 : bytes > 2) ? 2 : 1);
    } else {
        group.tile_width = group.flat ? column_tile_width : group.block;
    }
}

plan::Launches launches(const plan::Grid& grid) {
    const plan::Group& group = grid.group;
    if (group.flat && group.block > 1) return grid.in_tiles(group.block);
    const graph::Call& last = grid.graph.call(last_slide(group, grid.graph));
    const int reach = group.flat || last.slide == Slide::down || last.slide == Slide::median
                          ? last.operands[last.first_image()].radius.y
                          : 0;
    if (group.serial) return grid.in_tiles(grid.serial_rows(reach));
    if (!group.flat) return grid.in_tiles(1);
    const std::int64_t while_busy =
        grid.tile_rows / (std::int64_t{columns_per_unit} * grid.limits.compute_units);
    plan::Launches launches =
        grid.in_tiles(std::min<std::int64_t>(std::max<std::int64_t>(while_busy, 2 + reach), tallest_column));
    if (grid.call.slide == Slide::median)
        launches.list[0].group_size = std::min<std::size_t>(grid.group_size, histograms_in(grid.limits));
    return launches;
}

}  // namespace
}  // namespace cloom::lower::slide

namespace cloom::schedules {

extern const plan::Schedule slide{.name = "slide",
                                  .accepts = lower::slide::accepts,
                                  .obstacle_after = lower::slide::obstacle_after,
                                  .obstacle_before = lower::slide::obstacle_before,
                                  .choose_tile = lower::slide::choose_tile,
                                  .launches = lower::slide::launches,
                                  .lower = lower::slide::lower_slide};

}  // namespace cloom::schedules
