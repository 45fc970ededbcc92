#include "lower/operators/conversions.hpp"

#include "base/samples.hpp"

#include <cmath>
#include <set>

namespace cloom::lower {
namespace {

Type narrowed_type(const graph::Call& call) {
    return call.operands[call.op->results.front()].type;
}

Expr narrowing(const Expr& v, Type to, const DeviceLimits& limits) {
    const Type from = v->type.number;
    if (to == Type::boolean) return not_equal(v, 0);
    if (to == Type::f16) return rounded_to_half(cast(Type::f32, v));
    if (is_float(to) ||
        (!is_float(from) && lowest_of(from) >= lowest_of(to) && highest_of(from) <= highest_of(to)))
        return v;
    if (size_of(to) <= 2 && (from == Type::f32 || from == Type::i32)) {
        return ir::call(Type::i32, "round_within",
                        {v, ir::constant(from, lowest_of(to)), ir::constant(from, highest_of(to))});
    }
    // PoCL's own rounding would keep a loop from working on several samples at once.
    if (limits.is_cpu && limits.has_f64 && is_float(from) && size_of(to) <= 4) {
        return ir::call(Type::i32, "round_double_within",
                        {v, ir::constant(Type::i64, lowest_of(to)), ir::constant(Type::i64, highest_of(to))});
    }
    Expr converted =
        ir::call(to, fmt::format("convert_{}_sat{}", opdef::c_name(to), is_float(from) ? "_rte" : ""), {v});
    if (!is_float(from)) return converted;
    // Drivers disagree at the limits, which the float may not be able to hold.
    const Expr highest = greatest_of(to), lowest = least_of(to);
    return select(not_equal(v, v), 0, select(v >= highest, highest, select(v <= lowest, lowest, converted)));
}

/// Defines one overload of a function of one argument.
void define_form(Writer& out, const std::string& name, const DataType& from, const DataType& to,
                 const std::function<Expr(const Expr&)>& result) {
    const Expr v = variable(from, "v");
    out.code.function({to, name, {v}}, [&] { out.code.give(result(v)); });
}

/// Defines `name` for vectors of `from`, lane by lane.
void define_vector_forms(Writer& out, const std::string& name, Type from, Type to) {
    for (int lanes = 2; lanes <= 4; ++lanes) {
        define_form(out, name, {from, lanes}, {to, lanes}, [&](const Expr& v) {
            return vector_of(
                to, ir::each_of(lanes, [&](int lane) { return ir::call(to, name, {v.lane(lane)}); }));
        });
    }
}

/// `real_of` gives a float for a sample of up to 16 bits, and leaves any other as it is.
void define_real_of(Writer& out) {
    for (const Type from : c_types(out.limits)) {
        const bool is_small = size_of(from) <= 2;
        define_form(out, "real_of", from, is_small ? Type::f32 : from,
                    [&](const Expr& v) { return is_small ? ir::call(Type::f32, "float_of", {v}) : v; });
    }
}

void define_narrow(Writer& out, Type to, bool with_vectors) {
    const std::string name = fmt::format("narrow_{}", name_of(to));
    for (const Type from : c_types(out.limits)) {
        // A smaller scalar is promoted to int.
        if (size_of(from) >= 4)
            define_form(out, name, from, to, [&](const Expr& v) { return narrowing(v, to, out.limits); });
    }
    for (const Type from : c_types(out.limits)) {
        if (with_vectors) define_vector_forms(out, name, from, to);
    }
}

void define_widen(Writer& out, bool with_vectors) {
    for (const Type from : c_types(out.limits)) {
        if (wide_of(from) == Type::i64 && !out.limits.has_i64) continue;
        define_form(out, "widen", from, wide_of(from), [](const Expr& v) { return v; });
        if (with_vectors) define_vector_forms(out, "widen", from, wide_of(from));
    }
}

}  // namespace

std::vector<Type> c_types(const DeviceLimits& limits) {
    std::vector<Type> types{Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::f32};
    if (limits.has_i64) types.push_back(Type::i64);
    if (limits.has_f64) types.push_back(Type::f64);
    return types;
}

std::string narrow_function(const graph::Call& call) {
    return fmt::format("narrow_{}", name_of(narrowed_type(call)));
}

void define_conversions(Writer& out) {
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
    if (reals) define_real_of(out);
    for (const Type to : targets) define_narrow(out, to, vectors);
    if (widens) define_widen(out, vectors);
}

Expr rounded_to_half(const Expr& value) {
    return ir::call(Type::f32, "half_value", {ir::call(Type::u16, "half_bits", {value})});
}

Expr greatest_of(Type type) {
    // No double holds it.
    return type == Type::i64 ? ir::variable(type, "LONG_MAX") : ir::constant(type, HUGE_VAL);
}

Expr least_of(Type type) {
    return ir::constant(type, -HUGE_VAL);
}

}  // namespace cloom::lower
