#include "codegen/expressions.hpp"

#include "base/samples.hpp"
#include "ir/simplify.hpp"
#include "opdef/definition.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace cloom::codegen {
namespace {

using ir::Expr;
using ir::Operation;
using Kind = ir::Node::Kind;

/// C's levels of precedence, the loosest first.
enum class Level {
    choice,
    either,
    both,
    bit_or,
    bit_and,
    equality,
    order,
    shift,
    sum,
    product,
    prefix,
    postfix
};

struct Sign {
    std::string_view text;
    Level level;
};

Sign sign_of(Operation operation) {
    // In the order of `Operation`.
    static constexpr std::array<Sign, 20> signs{
        {{"-", Level::prefix},  {"!", Level::prefix},  {"&", Level::prefix},    {"*", Level::product},
         {"/", Level::product}, {"%", Level::product}, {"+", Level::sum},       {"-", Level::sum},
         {"<<", Level::shift},  {">>", Level::shift},  {"<", Level::order},     {"<=", Level::order},
         {">", Level::order},   {">=", Level::order},  {"==", Level::equality}, {"!=", Level::equality},
         {"&", Level::bit_and}, {"|", Level::bit_or},  {"&&", Level::both},     {"||", Level::either}}};
    return signs.at(static_cast<std::size_t>(operation));
}

Level level_of(const Expr& expr) {
    switch (expr->kind) {
        case Kind::operation: return sign_of(expr->operation).level;
        case Kind::select: return Level::choice;
        case Kind::constant:
        case Kind::cast:
        case Kind::aggregate: return Level::prefix;
        default: return Level::postfix;
    }
}

/// A constant of exactly this type and value.
std::string literal(Type type, double value) {
    const std::string_view name = opdef::c_name(type);
    if (std::isnan(value)) return fmt::format("({})NAN", name);
    if (std::isinf(value)) return fmt::format("({}){}INFINITY", name, value < 0 ? "-" : "");
    if (type == Type::f64) {
        // Constants with a point are floats in these kernels.
        std::int64_t bits = 0;
        store_sample(type, value, &bits);
        return fmt::format("as_double({:#x}ul)", static_cast<std::uint64_t>(bits));
    }
    if (is_float(type)) {
        const std::string digits = fmt::format("{}", static_cast<float>(value));
        return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
    }
    const auto whole = static_cast<std::int64_t>(value);
    if (size_of(type) >= 4 && whole < 0 && value == lowest_of(type))
        return type == Type::i32 ? "INT_MIN" : "LONG_MIN";
    if (type == Type::i32 || type == Type::u32)
        return fmt::format("{}{}", whole, type == Type::u32 ? "u" : "");
    return fmt::format("({}){}", name, whole);
}

/// Three floats add up to any double, and the powers of two that scale them are exact too.
std::string double_from_floats(double value) {
    constexpr int largest_step = 100;
    int exponent = 0;
    double rest = std::frexp(value, &exponent);
    std::string sum;
    for (int part = 0; part < 3; ++part) {
        const double taken = narrow_to(Type::f32, rest);
        sum += fmt::format("{}(double){}", part > 0 ? " + " : "", literal(Type::f32, taken));
        rest -= taken;
    }
    sum = fmt::format("({})", sum);
    for (int step = 0; exponent != 0; exponent -= step) {
        step = std::clamp(exponent, -largest_step, largest_step);
        sum += fmt::format(" * 0x1p{}f", step);
    }
    return sum;
}

std::string bracketed_if(bool is_needed, const Expr& expr) {
    return is_needed ? fmt::format("({})", spelling(expr)) : spelling(expr);
}

std::string at_least(Level level, const Expr& expr) {
    return bracketed_if(level_of(expr) < level, expr);
}

template <class Spell>
std::string with_commas(const ir::Exprs& all, const Spell& spell) {
    std::string text;
    for (const Expr& each : all) text.append(text.empty() ? "" : ", ").append(spell(each));
    return text;
}

std::string with_commas(const ir::Exprs& all) {
    return with_commas(all, [](const Expr& each) { return spelling(each); });
}

std::string operation_text(const Expr& expr) {
    const auto [sign, level] = sign_of(expr->operation);
    const Expr& left = expr->operands.front();
    if (expr->operands.size() == 1) return fmt::format("{}{}", sign, at_least(Level::postfix, left));
    const Expr& right = expr->operands.back();
    if (const int offset = known_value(right).value_or(0);
        expr->operation == Operation::add && offset < 0 && offset != INT_MIN)
        return fmt::format("{} - {}", at_least(level, left), -offset);
    // Few readers know where C ranks the operators on bits.
    const bool is_on_bits = level == Level::shift || level == Level::bit_and || level == Level::bit_or;
    const Level tightest = is_on_bits ? Level::product : level;
    return fmt::format("{} {} {}", bracketed_if(level_of(left) != level && level_of(left) <= tightest, left),
                       sign, bracketed_if(level_of(right) <= tightest, right));
}

}  // namespace

std::string spelling(const ir::DataType& type) {
    static constexpr std::array spaces{"", "global ", "local ", "constant "};
    return fmt::format("{}{}{}{}{}", type.is_const ? "const " : "",
                       spaces.at(static_cast<std::size_t>(type.space)),
                       type.name.empty() ? opdef::c_name(type.number) : std::string_view(type.name),
                       type.lanes > 1 ? std::to_string(type.lanes) : "", std::string(type.pointers, '*'));
}

std::string spelling(const Expr& expr) {
    const ir::Exprs& operands = expr->operands;
    switch (expr->kind) {
        case Kind::constant:
            if (expr->type == ir::boolean()) return expr->number != 0 ? "true" : "false";
            return literal(expr->type.number, expr->number);
        case Kind::variable: return expr->name;
        case Kind::operation: return operation_text(expr);
        case Kind::select:
            return fmt::format("{} ? {} : {}", at_least(Level::either, operands[0]),
                               at_least(Level::either, operands[1]), spelling(operands[2]));
        case Kind::cast:
            if (expr->type.lanes == 1 || expr->type.pointers > 0)
                return fmt::format("({}){}", spelling(expr->type), at_least(Level::prefix, operands[0]));
            return fmt::format("({})({})", spelling(expr->type), with_commas(operands));
        case Kind::member:
            return fmt::format("{}{}{}", at_least(Level::postfix, operands[0]),
                               operands[0]->type.pointers > 0 ? "->" : ".", expr->name);
        case Kind::load:
            return fmt::format("{}[{}]", at_least(Level::postfix, operands[0]), spelling(operands[1]));
        case Kind::call: return fmt::format("{}({})", expr->name, with_commas(operands));
        case Kind::aggregate: break;
    }
    const std::string type = expr->type == ir::DataType() ? "" : fmt::format("({})", spelling(expr->type));
    return fmt::format("{}{{{}}}", type, with_commas(operands));
}

std::string initializer(const Expr& value, ir::Space space) {
    if (value->kind == Kind::aggregate)
        return fmt::format("{{{}}}", with_commas(value->operands,
                                                 [&](const Expr& each) { return initializer(each, space); }));
    const bool is_double =
        value->kind == Kind::constant && value->type == Type::f64 && std::isfinite(value->number);
    return is_double && space == ir::Space::constant ? double_from_floats(value->number) : spelling(value);
}

}  // namespace cloom::codegen
