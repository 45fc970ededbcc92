#include "lower/operators/tabulation.hpp"

#include "lower/operators/calls.hpp"

#include <algorithm>
#include <set>

namespace cloom::lower {
namespace {

using opdef::Role;
using plan::Step;

bool is_per_sample(const Writer& out, const Step& step) {
    if (step.kind != Step::Kind::compute) return false;
    const graph::Call& call = out.graph.call(step.subject);
    return call.works_on_samples() && !call.op->has(Role::window);
}

bool is_costly(const opdef::Definition& op, const DeviceLimits& limits) {
    constexpr std::array functions{"pow",   "powr",         "pown",         "exp",         "exp2",  "exp10",
                                   "expm1", "log",          "log2",         "log10",       "log1p", "sin",
                                   "cos",   "tan",          "sinpi",        "cospi",       "asin",  "acos",
                                   "atan",  "sinh",         "cosh",         "tanh",        "erf",   "cbrt",
                                   "fmod",  "lanewise_pow", "lanewise_log", "lanewise_exp"};
    // Wide registers hold the whole table, so even one read of another table costs more. So does one in
    // doubles.
    return (op.has(Role::table) && (limits.vector_bytes >= 32 || op.mentions("Fine"))) ||
           std::ranges::any_of(functions, [&](const char* name) { return op.mentions(name); });
}

/// For each value, the last of the group's steps that reads it.
std::map<int, std::size_t> last_readers(const Writer& out) {
    std::map<int, std::size_t> last;
    for (std::size_t i = 0; i < out.group.steps.size(); ++i) {
        const Step& step = out.group.steps[i];
        if (step.kind == Step::Kind::store) last[step.subject] = i;
        if (step.kind == Step::Kind::compute)
            out.graph.for_inputs(step.subject, [&](int, int value) { last[value] = i; });
    }
    return last;
}

}  // namespace

std::optional<ByteFunction> byte_function_from(const Writer& out, std::size_t first_step) {
    const std::vector<Step>& steps = out.group.steps;
    std::map<int, std::size_t> last_reader = last_readers(out);
    std::set<int> inputs, computed;
    bool pays = false;
    std::optional<ByteFunction> longest;
    for (std::size_t i = first_step; i < steps.size() && is_per_sample(out, steps[i]); ++i) {
        const graph::Call& call = out.graph.call(steps[i].subject);
        out.graph.for_inputs(steps[i].subject, [&](int slot, int value) {
            if (call.slot(slot).role == Role::point && !computed.contains(value)) inputs.insert(value);
        });
        if (inputs.size() != 1 || out.type_of(*inputs.begin()) != Type::u8) break;
        out.graph.for_results(steps[i].subject, [&](int, int value) { computed.insert(value); });
        pays = pays || is_costly(*call.op, out.limits);
        std::vector<int> results;
        std::ranges::copy_if(computed, std::back_inserter(results),
                             [&](int value) { return last_reader[value] > i; });
        if (pays && results.size() == 1 && out.type_of(results[0]) == Type::u8 &&
            steps[i].reach == steps[first_step].reach)
            longest = {first_step, i + 1, *inputs.begin(), results[0]};
    }
    return longest;
}

Expr tabulate(Writer& out, const ByteFunction& function) {
    ir::Builder& code = out.code;
    const bool is_shared = !out.group.serial;
    Expr table = code.array(is_shared ? in_space(ir::Space::local, Type::u8) : DataType(Type::u8),
                            out.value_name(function.result) + "_table", byte_levels);
    const auto fill = [&](const Expr& level) {
        std::map<int, Expr> held{{function.input, cast(Type::u8, level)}};
        // The image need not have this level, so what the operators promise of their tables may not hold.
        const Site site{.sample = [&](int value, int) { return held.at(value); },
                        .single_sample = true,
                        .is_inside = false};
        for (std::size_t i = function.first_step; i < function.end_step; ++i) {
            const int stage = out.group.steps[i].subject;
            out.graph.for_results(stage, [&](int, int value) {
                held[value] = code.array(out.type_of(value), out.value_name(value), 1)[0];
            });
            call_stage(out, stage, site);
        }
        code.store(table[level], held.at(function.result));
    };
    is_shared ? share_among_items(out, byte_levels, fill) : code.loop("level", {0, byte_levels}, fill);
    if (is_shared) code.barrier();
    return table;
}

}  // namespace cloom::lower
