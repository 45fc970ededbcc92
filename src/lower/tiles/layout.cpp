#include "lower/tiles/layout.hpp"

#include "base/samples.hpp"
#include "base/shape.hpp"

#include <algorithm>
#include <numeric>

namespace cloom::lower::tile {
namespace {

using opdef::Combination;
using opdef::Role;
using plan::Step;

/// So many pixels of any type are a whole number of words.
constexpr int quad = 4;
/// The words that the copy of a block's windows may take.
constexpr int most_copied_words = 96;
/// A window of over so many taps along a line pays for longer blocks.
constexpr int short_line = 8;

int held_bytes(const graph::Format& format) {
    return static_cast<int>(size_of(register_of(format.type))) * format.shape.channels;
}

template <class Visit>
void for_reads_of(const Step& step, const graph::Graph& graph, Role role, const Visit& visit) {
    if (step.kind == Step::Kind::store && role == Role::point) visit(Reach(), step.subject);
    if (step.kind != Step::Kind::compute) return;
    const graph::Call& call = graph.call(step.subject);
    graph.for_inputs(step.subject, [&](int slot, int value) {
        if (call.slot(slot).role == role) visit(call.operands[slot].radius, value);
    });
}

/// The block in which a step's windows share the most of their reads, within a GPU's registers.
Reach block_for(const Step& step, const graph::Graph& graph) {
    const Method method = method_of(step, graph);
    if (method == Method::none) return {};
    if (method == Method::in_place) return {1, 1};
    if (method == Method::ranked) return {1, ranked_rows};
    Reach radius;
    bool is_gray = true;
    for_reads_of(step, graph, Role::window, [&](Reach each, int value) {
        radius = {std::max(radius.x, each.x), std::max(radius.y, each.y)};
        is_gray = is_gray && graph.values[value].format.shape.channels == 1;
    });
    const int scale = (is_gray ? 2 : 1) * (2 * std::max(radius.x, radius.y) > short_line ? 2 : 1);
    if (method == Method::registers && radius.x > 0 && radius.y > 0) return {quad, is_gray ? 2 : 1};
    if (radius.x == 0) return {quad, 2 * scale};
    if (method == Method::running || radius.y > 0) return {is_gray || radius.y == 0 ? 2 * quad : quad, 1};
    return {quad * scale, 1};
}

/// For each pixel.
double instructions_of(const Step& step, const graph::Graph& graph) {
    constexpr double for_a_sample = 3, for_a_tap_in_place = 4, running_taps = 8;
    if (step.kind != Step::Kind::compute)
        return for_a_sample * graph.values[step.subject].format.shape.channels;
    const Method method = method_of(step, graph);
    double count = for_a_sample * graph.call(step.subject).domain.channels;
    for_reads_of(step, graph, Role::window, [&](Reach radius, int value) {
        const double taps = (2.0 * radius.x + 1) * (2 * radius.y + 1);
        count += graph.values[value].format.shape.channels * (method == Method::running ? running_taps
                                                              : method == Method::in_place
                                                                  ? for_a_tap_in_place * taps
                                                                  : taps);
    });
    return count;
}

class Designer {
public:
    Designer(const plan::Group& group, const graph::Graph& graph, Reach tile) : graph_(graph), tile_(tile) {
        for (const Step& step : group.steps) place(step);
        for (std::size_t i = 0; i < layout_.phases.size(); ++i) {
            cut_into_blocks(layout_.phases[i]);
            note_uses(layout_.phases[i], static_cast<int>(i));
        }
        for (const Phase& phase : layout_.phases) {
            for (const Step& step : phase.steps) place_workspace(step, phase);
        }
        place_planes();
        for (Phase& phase : layout_.phases) {
            choose_stack(phase);
            add_cost(phase);
        }
    }

    Layout take() { return std::move(layout_); }

private:
    /// The pixels of a value that phases touch, counted from the tile's corner, and the phases that do.
    struct Use {
        int left = 0, top = 0, right = 0, bottom = 0;
        int first = -1, last = -1;
        int start = 0, end = 0;
    };

    bool joins(const Phase& phase, const Step& step, Reach block) const {
        bool fits =
            phase.reach == step.reach && (block == Reach() || phase.block == Reach() || phase.block == block);
        for_reads_of(step, graph_, Role::window, [&](Reach, int value) {
            const Border border = graph_.call(step.subject).border();
            const auto taken = phase.borders.find(value);
            fits = fits && !phase.writes(value) &&
                   (taken == phase.borders.end() || (taken->second == border && border != Border::constant));
        });
        return fits;
    }

    void place(const Step& step) {
        const Reach block = block_for(step, graph_);
        if (layout_.phases.empty() || !joins(layout_.phases.back(), step, block))
            layout_.phases.emplace_back().reach = step.reach;
        Phase& phase = layout_.phases.back();
        phase.steps.push_back(step);
        if (block != Reach()) phase.block = block;
        for_reads_of(step, graph_, Role::window,
                     [&](Reach, int value) { phase.borders[value] = graph_.call(step.subject).border(); });
        for_reads_of(step, graph_, Role::point, [&](Reach, int value) {
            if (!phase.writes(value) && std::ranges::count(phase.read, value) == 0)
                phase.read.push_back(value);
        });
        if (step.kind == Step::Kind::load) phase.written.push_back(step.subject);
        if (step.kind == Step::Kind::compute)
            graph_.for_results(step.subject, [&](int, int value) { phase.written.push_back(value); });
    }

    void cut_into_blocks(Phase& phase) const {
        constexpr int most_rows = 4, bytes_in_flight = 64;
        const int rows = tile_.y + 2 * phase.reach.y;
        const int columns = std::max(phase.block.x, phase.block == Reach() ? quad : 1);
        phase.margin = round_up(phase.reach.x, std::min(columns, quad));
        phase.count.x = divide_up(phase.margin + tile_.x + phase.reach.x, columns);
        if (phase.block == Reach()) {
            // With all its loads under way at once, a work-group waits for memory only once.
            int bytes = 1;
            for (const int value : phase.written)
                bytes = std::max(bytes, held_bytes(graph_.values[value].format));
            phase.block = {quad, std::clamp(divide_up(rows, std::max(planned_items / phase.count.x, 1)), 1,
                                            std::clamp(bytes_in_flight / (quad * bytes), 1, most_rows))};
        }
        phase.count.y = divide_up(rows, phase.block.y);
    }

    void note_use(int value, const Phase& phase, int index, Reach radius) {
        const int left = phase.margin + radius.x, top = phase.reach.y + radius.y;
        Use& use = uses_[value];
        use.left = std::max(use.left, left);
        use.top = std::max(use.top, top);
        use.right = std::max(use.right, phase.count.x * phase.block.x + 2 * radius.x - left);
        use.bottom = std::max(use.bottom, phase.count.y * phase.block.y + 2 * radius.y - top);
        if (use.first < 0) use.first = index;
        use.last = index;
    }

    void note_uses(const Phase& phase, int index) {
        for (const int value : phase.written) note_use(value, phase, index, {});
        for (const int value : phase.read) note_use(value, phase, index, {});
        for (const Step& step : phase.steps)
            for_reads_of(step, graph_, Role::window,
                         [&](Reach radius, int value) { note_use(value, phase, index, radius); });
    }

    void place_workspace(const Step& step, const Phase& phase) {
        const Method method = method_of(step, graph_);
        if (method != Method::declared && method != Method::ranked) return;
        const graph::Call& call = graph_.call(step.subject);
        if (method == Method::ranked) {
            const BitPlanes planes(call.operands[call.first_image()], phase);
            layout_.workspaces[step.subject] = {layout_.bytes};
            layout_.bytes += 4 * planes.bands * planes.bits * planes.samples;
            return;
        }
        const int table = call.slot(call.first_image()).weights;
        if (table < 0 || !call.takes_image(table)) return;
        const Reach span = call.operands[call.first_image()].span;
        // A column's weights lie side by side too, so that a vector holds several.
        const int bytes = std::max(static_cast<int>(size_of(call.operands[table].type)), 4);
        const int pitch = span.x == 1 ? bytes : round_up(span.x * bytes, widest_vector);
        layout_.workspaces[step.subject] = {layout_.bytes, pitch, bytes};
        layout_.bytes += round_up(pitch * span.y, widest_vector);
    }

    /// A plane takes the first room that no plane of its time has.
    void place_planes() {
        const int base = layout_.bytes;
        std::vector<Use> placed;
        for (const Phase& phase : layout_.phases) {
            for (const int value : phase.written) {
                Use use = uses_.at(value);
                if (use.last == use.first) continue;
                const int bytes = held_bytes(graph_.values[value].format);
                const int before = round_up(use.left * bytes, widest_vector);
                // Rows that are an odd number of vectors apart start in different banks.
                const int pitch = (before + round_up(use.right * bytes, widest_vector)) | widest_vector;
                const int size = pitch * (use.top + use.bottom);
                use.start = base;
                for (const Use& other : placed) {
                    if (other.last >= use.first && other.start < use.start + size)
                        use.start = std::max(use.start, other.end);
                }
                use.end = use.start + size;
                placed.insert(std::ranges::upper_bound(placed, use.start, {}, &Use::start), use);
                layout_.planes[value] = {use.start + use.top * pitch + before, pitch, bytes};
                layout_.bytes = std::max(layout_.bytes, use.end);
            }
        }
    }

    void choose_stack(Phase& phase) const {
        constexpr int vectors_in_the_banks = 8;
        if (phase.block.y > 1) return;
        for (const auto& [value, border] : phase.borders) {
            const int bytes = phase.block.x * layout_.planes.at(value).pixel_bytes;
            if (bytes % widest_vector == 0)
                phase.stack = std::max(phase.stack, std::gcd(bytes / widest_vector, vectors_in_the_banks));
        }
    }

    void add_cost(const Phase& phase) {
        // A row from memory wastes about a cache line at its ends, and half of a work-group cannot idle for
        // free.
        constexpr double for_a_block = 24, for_a_row = 96;
        constexpr int least_items = planned_items / 2;
        const double pixels = tile_.x * tile_.y;
        double each = for_a_block / (phase.block.x * phase.block.y);
        for (const Step& step : phase.steps) {
            each += instructions_of(step, graph_);
            if (step.kind != Step::Kind::compute)
                layout_.cost += for_a_row * (tile_.y + 2 * phase.reach.y) / pixels;
        }
        const int blocks = round_up(phase.count.x * round_up(phase.count.y, phase.stack), least_items);
        const double share = blocks * phase.block.x * phase.block.y / pixels;
        layout_.cost += each * share;
        layout_.halo_cost += each * (share - 1);
    }

    const graph::Graph& graph_;
    Reach tile_;
    Layout layout_;
    std::map<int, Use> uses_;
};

}  // namespace

bool Phase::writes(int value) const {
    return std::ranges::count(written, value) != 0;
}

bool is_ranked(const graph::Call& call) {
    // Up to this size a sorting network is faster, and past that the windows of a block do not fit a word.
    constexpr int largest_network = 5, largest_side = 33 - ranked_rows;
    const graph::Operand& window = call.operands[call.first_image()];
    const int side = std::max(window.span.x, window.span.y);
    return call.slot(call.first_image()).combines == Combination::median && !is_float(window.type) &&
           size_of(window.type) <= 2 && call.operands[call.op->results.front()].type == window.type &&
           side > largest_network && side <= largest_side;
}

BitPlanes::BitPlanes(const graph::Operand& window, const Phase& phase)
    : bits(8 * static_cast<int>(size_of(window.type))),
      samples((phase.count.x + window.span.x - 1) * window.channels),
      rows((33 - window.span.y) / ranked_rows * ranked_rows),
      bands(divide_up(phase.count.y * ranked_rows, rows)) {}

Method method_of(const Step& step, const graph::Graph& graph) {
    if (step.kind != Step::Kind::compute || !graph.call(step.subject).op->has(Role::window))
        return Method::none;
    const graph::Call& call = graph.call(step.subject);
    if (call.slide == graph::Slide::across || call.slide == graph::Slide::down) return Method::running;
    if (is_ranked(call)) return Method::ranked;
    const bool has_halves = call.operands[call.first_image()].type == Type::f16;
    if (call.combines_exactly() && !has_halves && call.largest_radius() > 2) return Method::declared;
    if (step.paired && call.slot(call.first_image()).combines == Combination::median) return Method::pairs;
    int words = 0;
    for_reads_of(step, graph, Role::window, [&](Reach radius, int value) {
        words += (quad + 2 * radius.x) * (2 + 2 * radius.y) * held_bytes(graph.values[value].format) / 4;
    });
    return call.small_windows && words <= most_copied_words ? Method::registers : Method::in_place;
}

Layout lay_out(const plan::Group& group, const graph::Graph& graph, Reach tile) {
    return Designer(group, graph, tile).take();
}

std::optional<Reach> best_tile(const plan::Group& group, const graph::Graph& graph,
                               const DeviceLimits& limits) {
    // A tile of this many pixels counts twice, since few such tiles leave compute units idle.
    constexpr double large_area = 16384;
    // Drivers keep a little for themselves.
    constexpr std::uint64_t reserved_bytes = 64;
    const std::uint64_t room = usable_local_memory(limits);
    std::optional<Reach> best;
    double least = 0;
    for (const int width : {16, 32, 64, 128, 256}) {
        for (const int height : {8, 16, 24, 32, 48, 64, 96, 128}) {
            const Layout layout = lay_out(group, graph, {width, height});
            if (layout.bytes + reserved_bytes > room) break;
            const double cost = layout.cost * (1 + width * height / large_area);
            if (best && cost >= least) continue;
            best = {width, height};
            least = cost;
        }
    }
    return best;
}

}  // namespace cloom::lower::tile
