// What a kernel may cost before it is split, and the tile that suits that cost.
#include "plan/passes.hpp"

#include <algorithm>
#include <set>

namespace cloom::plan {
namespace {

/// Build time grows faster than the source.
constexpr std::size_t most_stages = 48;
constexpr std::size_t most_stages_when_small = 16;
constexpr int most_unrolled_taps = 3000;
/// Past these a patch spills, or computes more halo than pixels.
constexpr int most_registers = 170;

constexpr int longest_patch_reach = 8;
constexpr int longest_strip_reach = 32;
/// A strip's rings must fit a thread's stack.
constexpr int most_ring_bytes = 256 * 1024;
constexpr int narrowest_strip = 256;
constexpr int widest_strip = 2048;

int pixel_bytes(const graph::Format& format) {
    return static_cast<int>(size_of(format.type)) * format.shape.channels;
}

/// The rows carried from one turn of the loop to the next, and the widest row in passing.
int registers(const Group& group, const Graph& graph, int width) {
    int carried = 0;
    int passing = 0;
    for (const auto& [value, region] : group.regions) {
        const graph::Format& format = graph.values[value].format;
        const int row = ((region.paired ? width / 2 : width) + 2 * region.reach.x) * format.shape.channels *
                        (size_of(format.type) == 8 ? 2 : 1);
        carried += row * (region.depth - 1);
        passing = std::max(passing, row);
    }
    return carried + passing;
}

int unrolled_taps(const Group& group, const Graph& graph, int width) {
    int taps = 0;
    for (const Step& step : group.steps) {
        if (step.kind != Step::Kind::compute) continue;
        graph.for_inputs(step.subject, [&](int slot, int) {
            const graph::Operand& input = graph.call(step.subject).operands[slot];
            taps += (2 * input.radius.x + 1) * (2 * input.radius.y + 1) * input.channels *
                    (width + 2 * step.reach.x);
        });
    }
    return taps;
}

int ring_bytes(const Group& group, const Graph& graph, int width) {
    int bytes = 0;
    for (const auto& [value, region] : group.regions) {
        if (region.depth > 1)
            bytes += region.depth * (width + 2 * region.reach.x) * pixel_bytes(graph.values[value].format);
    }
    return bytes;
}

/// An upper bound: every result is counted as stored, and every argument as eight bytes.
std::size_t argument_bytes(const Group& group, const Graph& graph) {
    std::set<int> buffers;
    std::size_t arguments = 8;
    for (const int stage : group.stages) {
        const graph::Call& call = graph.call(stage);
        for (int slot = 0; slot < call.slot_count(); ++slot) {
            const opdef::Role role = call.slot(slot).role;
            if (graph.value_at(stage, slot) >= 0) buffers.insert(graph.value_at(stage, slot));
            if (call.passed_at_launch(slot) || role == opdef::Role::window) ++arguments;
            if (role == opdef::Role::sampler || (role == opdef::Role::table && call.takes_image(slot)))
                arguments += 2;
        }
    }
    for (const int value : buffers) arguments += graph.values[value].holder == graph::Holder::foreign ? 1 : 0;
    return 8 * (arguments + 2 * buffers.size() + (group.banded ? 4 + buffers.size() : 0));
}

bool is_light(const Group& group, const Graph& graph, int width, const Tuning& tuning) {
    return registers(group, graph, width) <= tuning.patch_registers &&
           unrolled_taps(group, graph, width) <= most_unrolled_taps / 4;
}

/// Whether the places that it samples come from other images, as in a warp.
bool samples_anywhere(const Group& group, const Graph& graph) {
    return !group.is_stencil() && graph.call(group.anchor).op->has(opdef::Role::sampler) &&
           graph.call(group.anchor).op->has(opdef::Role::point);
}

/// 16 bytes a work-item reach the speed of a copy.
int width_for_pixels_of(int bytes) {
    return bytes == 1 ? 16 : bytes < 4 ? 8 : 4;
}

int patch_width(const Group& group, const Graph& graph, const Tuning& tuning) {
    int loaded = 1;
    int stored = 1;
    for (const Step& step : group.steps) {
        if (step.kind == Step::Kind::compute) continue;
        int& widest = step.kind == Step::Kind::load ? loaded : stored;
        widest = std::max(widest, pixel_bytes(graph.values[step.subject].format));
    }
    if (group.reach() == Reach()) return width_for_pixels_of(std::max(loaded, stored));
    int width = std::min(tuning.widest_patch, width_for_pixels_of(stored));
    while (width > 4 && !is_light(group, graph, width, tuning)) width /= 2;
    return width;
}

int reduction_width(const Group& group, const Graph& graph) {
    int widest = 1;
    for (const int value : group.inputs) widest = std::max(widest, pixel_bytes(graph.values[value].format));
    if (graph.call(group.anchor).op->writes()) return 1;
    return graph.call(group.anchor).op->counts() ? width_for_pixels_of(widest) : 4;
}

void choose_slide(Group& group, const graph::Call& call, const DeviceLimits& limits) {
    const graph::Operand& window = call.operands[call.first_image()];
    const bool is_sum = call.slot(call.first_image()).combines == opdef::Combination::sum;
    // Its long work-items keep whole lines, which no GPU has room for.
    group.serial = group.serial && limits.is_cpu;
    group.flat = call.slide == graph::Slide::down;
    const bool has_room = group.serial || (is_sum && pixel_bytes(window.format) == 1);
    group.block = std::max(window.span.x, window.span.y) < graph::long_slide ? 8 : has_room ? 32 : 16;
    // A sum can drop the row that leaves it, so it needs no blocks.
    if (group.flat && is_sum) group.block = 1;
    if (group.serial) {
        // Three lines across, or a block of rows down, should stay in the first cache.
        const int bytes = pixel_bytes(call.operands[call.op->results.front()].format);
        group.tile_width = (group.flat ? group.block > 1 : bytes > 2) ? widest_strip / 2 : widest_strip;
    } else {
        group.tile_width = call.slide == graph::Slide::median ? 64 : group.flat ? 4 : group.block;
    }
}

}  // namespace

void choose_tile(Group& group, const Graph& graph, const DeviceLimits& limits) {
    const Tuning& tuning = limits.tuning;
    if (group.schedule == Schedule::patch) {
        group.tile_width = patch_width(group, graph, tuning);
        // Several rows a turn save the moves that shift them. That pays while it builds fast.
        if (group.reach() != Reach())
            group.rows_at_once =
                group.reach().y > 0 && unrolled_taps(group, graph, group.tile_width) <= most_unrolled_taps / 4
                    ? tuning.rows_at_once
                    : std::min(tuning.rows_at_once, 1);
    } else if (group.schedule == Schedule::slide) {
        choose_slide(group, graph.call(group.anchor), limits);
    } else if (group.schedule == Schedule::reduce) {
        // The tile fixes the order of a float sum, so nothing but the kind of device may choose it.
        group.serial = limits.is_cpu;
        group.tile_width = limits.is_cpu ? widest_strip : reduction_width(group, graph);
    } else if (!limits.is_cpu) {
        // A GPU sets private memory aside for every thread that it could run.
        group.tile_width = group.serial ? 32 : 1;
    } else if (group.serial && samples_anywhere(group, graph)) {
        // A row of a turned picture crosses many of the source's; the next row must find them in the cache.
        group.tile_width = 128;
    } else if (group.serial) {
        group.tile_width = widest_strip;
        while (group.tile_width > narrowest_strip &&
               ring_bytes(group, graph, group.tile_width) > tuning.ring_kilobytes * 1024)
            group.tile_width /= 2;
    }
    if (!group.serial && samples_anywhere(group, graph)) group.stack = tuning.gather_stack;
}

std::string_view broken_budget(Group group, const Graph& graph, const DeviceLimits& limits) {
    if (group.stages.size() > most_stages) return "the kernel would take too long to build";
    if (limits.keeps_programs_small && group.stages.size() > most_stages_when_small)
        return "the device's compiler fails on large kernels";
    if (argument_bytes(group, graph) > limits.argument_bytes)
        return "the kernel would have more arguments than the device takes";
    infer_regions(group, graph);
    const int reach = std::max(group.reach().x, group.reach().y);
    if (reach > (group.serial ? longest_strip_reach : longest_patch_reach))
        return "too much of each tile would be computed twice";
    if (group.schedule == Schedule::strip && ring_bytes(group, graph, narrowest_strip) > most_ring_bytes)
        return "its lines would not fit the cache";
    if (group.schedule != Schedule::patch) return {};
    if (registers(group, graph, 4) > most_registers) return "the patch would not fit the registers";
    return unrolled_taps(group, graph, 4) > most_unrolled_taps ? "the kernel would take too long to build"
                                                               : "";
}

}  // namespace cloom::plan
