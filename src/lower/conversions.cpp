#include "lower/conversions.hpp"

#include "base/samples.hpp"

#include <set>

namespace cloom::emit {
namespace {

Type narrowed_type(const graph::Call& call) {
    return call.operands[call.op->results.front()].type;
}

/// The types that an expression can have on this device.
std::vector<Type> c_types(const DeviceLimits& limits) {
    std::vector<Type> types{Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::f32};
    if (limits.has_i64) types.push_back(Type::i64);
    if (limits.has_f64) types.push_back(Type::f64);
    return types;
}

std::string narrowing(Type from, Type to) {
    if (to == Type::f16) return "half_value(half_bits((float)v))";
    if (is_float(to) ||
        (!is_float(from) && lowest_of(from) >= lowest_of(to) && highest_of(from) <= highest_of(to)))
        return "v";
    if (size_of(to) <= 2 && (from == Type::f32 || from == Type::i32)) {
        return fmt::format("round_within(v, {}, {})", literal(from, lowest_of(to)),
                           literal(from, highest_of(to)));
    }
    std::string converted =
        fmt::format("convert_{}_sat{}(v)", opdef::c_name(to), is_float(from) ? "_rte" : "");
    // Drivers disagree at the limits, which the float may not be able to hold.
    if (!is_float(from)) return converted;
    const std::string highest = to == Type::i64 ? "LONG_MAX" : literal(to, highest_of(to));
    return fmt::format("v != v ? 0 : v >= {0} ? {0} : v <= {1} ? {1} : {2}", highest,
                       literal(to, lowest_of(to)), converted);
}

/// Defines `name` for vectors of `from`, lane by lane.
void write_vector_forms(Writer& out, std::string_view name, Type from, Type to) {
    for (int lanes = 2; lanes <= 4; ++lanes) {
        out.code.line("INLINE {0} {1}({2} v) {{ return ({0})({3}); }}", vector_type(to, lanes), name,
                      vector_type(from, lanes),
                      list_of(lanes, [&](int lane) { return fmt::format("{}(v.s{})", name, lane); }));
    }
}

/// `real_of` gives a float for a sample of up to 16 bits, and leaves any other as it is.
void write_reals(Writer& out) {
    for (const Type from : c_types(out.limits)) {
        const bool is_small = size_of(from) <= 2;
        const Type to = is_small ? Type::f32 : from;
        out.code.line("INLINE {} real_of({} v) {{ return {}(v); }}", opdef::c_name(to), opdef::c_name(from),
                      is_small ? "float_of" : "");
    }
}

}  // namespace

std::string narrow_function(const graph::Call& call) {
    return fmt::format("narrow_{}", name_of(narrowed_type(call)));
}

void write_conversions(Writer& out) {
    std::set<Type> targets;
    bool widens = false;
    bool vectors = false;
    bool reals = false;
    for (const int stage : out.group.stages) {
        const graph::Call& call = out.graph.call(stage);
        if (call.op->mentions("narrow")) targets.insert(narrowed_type(call));
        reals = reals || call.op->mentions("real_of");
        widens = widens || call.op->mentions("widen");
        vectors =
            vectors || (call.op->uses_vectors && (call.op->mentions("narrow") || call.op->mentions("widen")));
    }
    if (reals) write_reals(out);
    for (const Type to : targets) {
        const std::string name = fmt::format("narrow_{}", name_of(to));
        for (const Type from : c_types(out.limits)) {
            // A smaller scalar is promoted to int.
            if (size_of(from) >= 4)
                out.code.line("INLINE {} {}({} v) {{ return {}; }}", opdef::c_name(to), name,
                              opdef::c_name(from), narrowing(from, to));
        }
        for (const Type from : c_types(out.limits)) {
            if (vectors) write_vector_forms(out, name, from, to);
        }
    }
    for (const Type from : c_types(out.limits)) {
        if (!widens || (wide_of(from) == Type::i64 && !out.limits.has_i64)) continue;
        out.code.line("INLINE {} widen({} v) {{ return v; }}", opdef::c_name(wide_of(from)),
                      opdef::c_name(from));
        if (vectors) write_vector_forms(out, "widen", from, wide_of(from));
    }
}

}  // namespace cloom::emit
