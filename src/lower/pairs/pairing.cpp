// Finds the windows of a patch that can work on two 16-bit samples in each 32-bit register. A sum can while
// no half carries into the other, so the greatest value of each image is followed through the chain.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "base/samples.hpp"
#include "lower/pairs/pairs.hpp"

namespace cloom::lower {
namespace {

using opdef::Combination;
using plan::Step;

constexpr double greatest_half = 65535;

/// The greatest result, if the call can run on pairs whose samples are at most `input`.
std::optional<double> greatest_result(const graph::Call& call, double input, const Tuning& tuning) {
    const graph::Operand& window = call.operands[call.first_image()];
    const Combination kind = call.slot(call.first_image()).combines;
    const Type result = call.operands[call.op->results.front()].type;
    const std::vector<double> weights = call.known_weights();
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (kind == Combination::none || is_float(result) || total == 0 ||
        std::ranges::any_of(weights,
                            [](double weight) { return weight < 0 || weight != std::floor(weight); }))
        return std::nullopt;
    if (tuning.pairs < (kind == Combination::sum ? 1 : 2)) return std::nullopt;
    if (kind == Combination::median &&
        (window.span.x != window.span.y || (window.span.x != 3 && window.span.x != 5)))
        return std::nullopt;
    if (call.border() == Border::constant) input = highest_of(window.type);
    const double greatest = kind == Combination::sum ? total * input : input;
    return greatest <= std::min(greatest_half, highest_of(result)) ? std::optional(greatest) : std::nullopt;
}

}  // namespace

void choose_pairs(plan::Group& group, const graph::Graph& graph, const Tuning& tuning) {
    std::map<int, double> greatest;
    // A function reads a window of single samples, so no paired step can share it.
    std::set<int> single;
    const auto is_candidate = [&](const Step& step) {
        return step.kind == Step::Kind::compute && graph.call(step.subject).op->has(opdef::Role::window);
    };
    for (std::size_t known = SIZE_MAX; known != single.size();) {
        known = single.size();
        greatest.clear();
        for (Step& step : group.steps) {
            if (!is_candidate(step)) continue;
            const graph::Call& call = graph.call(step.subject);
            const int source = graph.value_at(step.subject, call.first_image());
            const Type type = graph.values[source].format.type;
            std::optional<double> most;
            if (!single.contains(source) &&
                (greatest.contains(source) || type == Type::u8 || type == Type::u16))
                most = greatest_result(call, greatest.contains(source) ? greatest[source] : highest_of(type),
                                       tuning);
            step.paired = most.has_value();
            if (most) greatest[graph.value_at(step.subject, call.op->results.front())] = *most;
            graph.for_inputs(step.subject, [&](int slot, int value) {
                if (!most && call.slot(slot).role == opdef::Role::window) single.insert(value);
            });
        }
    }
    for (const Step& step : group.steps) {
        if (!step.paired) continue;
        const graph::Call& call = graph.call(step.subject);
        for (const int slot : {call.first_image(), call.op->results.front()}) {
            const int value = graph.value_at(step.subject, slot);
            group.regions.at(value).paired = !single.contains(value);
        }
    }
}

}  // namespace cloom::lower
