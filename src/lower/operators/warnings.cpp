#include "lower/operators/warnings.hpp"

#include "base/samples.hpp"
#include "lower/operators/conversions.hpp"

#include <set>

namespace cloom::lower {
namespace {

/// Empty if an expression of this type is no mistake.
std::string warning_for(const graph::Call& call, opdef::Suspect::Kind kind, Type given) {
    if (kind == opdef::Suspect::Kind::coordinate) {
        return is_float(given)
                   ? "at takes integers, so this coordinate loses its fraction; convert it to int, or "
                     "read a Sampler with bilinear"
                   : "";
    }
    const Type result = call.operands[call.op->returned].type;
    if (size_of(given) <= size_of(result)) return "";
    return fmt::format(
        "this result may not fit {}, and would then wrap around; write narrow(...) to saturate it, "
        "or cast it if it always fits",
        name_of(result));
}

void define_forms(Writer& out, const graph::Call& call, opdef::Suspect::Kind kind) {
    const auto define = [&](const DataType& type, Type like) {
        const Expr v = variable(type, "v");
        out.code.function({.result = type,
                           .name = warning_function(call, kind),
                           .parameters = {v},
                           .warning = warning_for(call, kind, like)},
                          [&] { out.code.give(v); });
    };
    for (const Type type : c_types(out.limits)) define(type, type);
    define(ir::boolean(), Type::u8);
    if (out.limits.has_i64) define(ir::named("ulong"), Type::i64);
}

}  // namespace

std::string warning_function(const graph::Call& call, opdef::Suspect::Kind kind) {
    if (kind == opdef::Suspect::Kind::coordinate) return "cloom_coordinate";
    const Type result = call.operands[call.op->returned].type;
    return is_float(result) ? "" : fmt::format("cloom_result_{}", name_of(result));
}

void define_warning_functions(Writer& out) {
    std::set<std::string> defined{""};
    for (const int stage : out.group.stages) {
        const graph::Call& call = out.graph.call(stage);
        for (const opdef::Suspect& suspect : call.op->suspects) {
            if (defined.insert(warning_function(call, suspect.kind)).second)
                define_forms(out, call, suspect.kind);
        }
    }
}

}  // namespace cloom::lower
