// Element-wise layers.
#include "base/samples.hpp"
#include "layers/layer.hpp"

#include <cmath>

namespace cloom::nn {
namespace {

using Numbers = const double*;

double truth(bool holds) {
    return holds ? 1 : 0;
}

/// A function of one tensor of floats, and then of some attributes with their defaults.
LayerFunction float_function(Formula formula,
                             const std::vector<std::pair<const char*, double>>& attributes = {}) {
    return [=](const Layer& layer) {
        Tensors operands{of_floats(layer.input())};
        for (const auto& [name, otherwise] : attributes) operands.push_back(layer.operand(name, otherwise));
        return Tensors{compute(formula, operands)};
    };
}

/// A function of `count` tensors of one type.
LayerFunction function_of(std::size_t count, Formula formula, std::optional<Type> result = {}) {
    return [=](const Layer& layer) {
        if (layer.inputs.size() != count)
            refuse("it takes {} inputs, but has {}", count, layer.inputs.size());
        return Tensors{compute(formula, layer.alike_inputs(), result)};
    };
}

Tensor fold_inputs(const Layer& layer, const Formula& formula) {
    const Tensors all = layer.alike_inputs();
    Tensor total = all.front();
    for (std::size_t i = 1; i < all.size(); ++i) total = compute(formula, {total, all[i]});
    return total;
}

LayerFunction fold_of(Formula formula) {
    return [=](const Layer& layer) { return Tensors{fold_inputs(layer, formula)}; };
}

void add_maths(LayerTable& table) {
    for (const auto& [name, code] :
         std::initializer_list<std::pair<const char*, const char*>>{{"Acos", "acos(a)"},
                                                                    {"Acosh", "acosh(a)"},
                                                                    {"Asin", "asin(a)"},
                                                                    {"Asinh", "asinh(a)"},
                                                                    {"Atan", "atan(a)"},
                                                                    {"Atanh", "atanh(a)"},
                                                                    {"Cos", "cos(a)"},
                                                                    {"Cosh", "cosh(a)"},
                                                                    {"Erf", "erf(a)"},
                                                                    {"Exp", "exp(a)"},
                                                                    {"Log", "log(a)"},
                                                                    {"Round", "rint(a)"},
                                                                    {"Sin", "sin(a)"},
                                                                    {"Sinh", "sinh(a)"},
                                                                    {"Tan", "tan(a)"},
                                                                    {"Tanh", "tanh(a)"}})
        table[name] = float_function(code);
    table["Ceil"] = float_function({"ceil(a)", [](Numbers v) { return std::ceil(v[0]); }});
    table["Floor"] = float_function({"floor(a)", [](Numbers v) { return std::floor(v[0]); }});
    table["Sqrt"] = float_function({"sqrt(a)", [](Numbers v) { return std::sqrt(v[0]); }});
    table["Reciprocal"] = float_function({"1 / a", [](Numbers v) { return 1 / v[0]; }});
    table["Abs"] = function_of(1, "a <= 0 ? 0 - a : a");
    table["Neg"] = function_of(1, {"-a", [](Numbers v) { return -v[0]; }});
    table["Sign"] = function_of(1, "a > 0 ? 1 : a < 0 ? -1 : a");
    table["IsNaN"] = function_of(1, "a != a", Type::boolean);
    table["IsInf"] = [](const Layer& layer) {
        return Tensors{
            compute("(a == INFINITY && b) || (a == -INFINITY && c)",
                    {of_floats(layer.input()), scalar(truth(layer.flag("detect_positive", true)), Type::i32),
                     scalar(truth(layer.flag("detect_negative", true)), Type::i32)},
                    Type::boolean)};
    };
}

void add_activations(LayerTable& table) {
    table["Relu"] = function_of(1, "a < 0 ? 0 : a");
    table["PRelu"] = function_of(2, "a < 0 ? a * b : a");
    table["Sigmoid"] = float_function("1 / (1 + exp(-a))");
    table["Softplus"] = float_function("(a > 0 ? a : 0) + log1p(exp(-fabs(a)))");
    table["Softsign"] = float_function("a / (1 + fabs(a))");
    table["Mish"] = float_function("a * tanh(log1p(exp(a)))");
    table["HardSwish"] = float_function("a <= -3 ? 0 : a >= 3 ? a : a * (a / 6 + 0.5f)");
    table["LeakyRelu"] = float_function("a < 0 ? a * b : a", {{"alpha", 0.01}});
    table["ThresholdedRelu"] = float_function("a > b ? a : 0", {{"alpha", 1}});
    table["Elu"] = float_function("a < 0 ? b * expm1(a) : a", {{"alpha", 1}});
    table["Celu"] = float_function("a < 0 ? b * expm1(a / b) : a", {{"alpha", 1}});
    table["Selu"] = float_function("c * (a > 0 ? a : b * expm1(a))",
                                   {{"alpha", 1.6732632423543772}, {"gamma", 1.0507009873554805}});
    table["HardSigmoid"] =
        float_function("a * b + c < 0 ? 0 : a * b + c > 1 ? 1 : a * b + c", {{"alpha", 0.2}, {"beta", 0.5}});
    table["Shrink"] = float_function("a < -c ? a + b : a > c ? a - b : 0", {{"bias", 0}, {"lambd", 0.5}});
    table["Gelu"] = [](const Layer& layer) {
        const bool is_exact = layer.word("approximate", {"none", "tanh"}) == "none";
        return Tensors{compute(is_exact ? "a / 2 * (1 + erf(a / sqrt((R)2)))"
                                        : "a / (1 + exp(-1.5957691216f * (a + 0.044715f * a * a * a)))",
                               {of_floats(layer.input())})};
    };
    table["Clip"] = [](const Layer& layer) {
        const Type type = layer.input().type;
        const Tensor low = layer.input_or(1, layer.real("min", lowest_of(type))),
                     high = layer.input_or(2, layer.real("max", highest_of(type)));
        return Tensors{compute("(a < b ? b : a) > c ? c : a < b ? b : a", {layer.input(), low, high})};
    };
}

Tensors power(const Layer& layer) {
    const Tensor &base = layer.input(), &exponent = layer.input(1);
    const Formula::OnHost on_host = [](Numbers v) { return std::pow(v[0], v[1]); };
    // Layer normalisation is exported with this one.
    if (exponent.is_constant() && exponent.rank() == 0 && number_of(exponent) == 2)
        return {times(base, base)};
    // A whole power of an integer may come out a little short of it.
    return {compute(
        {is_float(base.type) ? "pow(a, (A)b)"
                             : "b >= 0 && b == (int)b ? rint(pow((Fine)a, (Fine)b)) : pow((Fine)a, (Fine)b)",
         on_host},
        {base, exponent})};
}

// A division of integers by 0 gives 0, since it would end the process on a CPU.
Tensors quotient(const Layer& layer) {
    if (is_float(layer.input().type))
        return function_of(2, {"a / b", [](Numbers v) { return v[0] / v[1]; }})(layer);
    return function_of(2, {"b == 0 ? 0 : A_MIN < 0 && b == (B)-1 ? -a : a / b",
                           [](Numbers v) { return v[1] == 0 ? 0 : v[0] / v[1]; }})(layer);
}

Tensors modulus(const Layer& layer) {
    const Formula::OnHost of_dividend = [](Numbers v) { return std::fmod(v[0], v[1]); };
    if (is_float(layer.input().type) && layer.flag("fmod"))
        return function_of(2, {"fmod(a, b)", of_dividend})(layer);
    if (is_float(layer.input().type))
        return {compute("a == 0 ? copysign(a, b) : (a < 0) != (b < 0) ? a + b : a",
                        {compute("fmod(a, b)", layer.alike_inputs()), layer.input(1)})};
    if (layer.flag("fmod"))
        return function_of(2, {"b == 0 || (A_MIN < 0 && b == (B)-1) ? 0 : a % b", of_dividend})(layer);
    return function_of(
        2, {"b == 0 || (A_MIN < 0 && b == (B)-1) ? 0 : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0)",
            [](Numbers v) { return v[0] - std::floor(v[0] / v[1]) * v[1]; }})(layer);
}

void add_sums(LayerTable& table) {
    const Formula sum{"a + b", [](Numbers v) { return v[0] + v[1]; }};
    table["Add"] = function_of(2, sum);
    table["Sub"] = function_of(2, {"a - b", [](Numbers v) { return v[0] - v[1]; }});
    table["Mul"] = function_of(2, {"a * b", [](Numbers v) { return v[0] * v[1]; }});
    table["Div"] = quotient;
    table["Mod"] = modulus;
    table["Pow"] = power;
    table["Sum"] = fold_of(sum);
    table["Min"] = fold_of(
        {"a < b || a != a ? a : b", [](Numbers v) { return v[0] < v[1] || std::isnan(v[0]) ? v[0] : v[1]; }});
    table["Max"] = fold_of(
        {"a > b || a != a ? a : b", [](Numbers v) { return v[0] > v[1] || std::isnan(v[0]) ? v[0] : v[1]; }});
    table["Mean"] = [sum](const Layer& layer) {
        return Tensors{compute(
            "a / b",
            {fold_inputs(layer, sum), layer.input_or(SIZE_MAX, static_cast<double>(layer.inputs.size()))})};
    };
}

void add_logic(LayerTable& table) {
    const auto test = [](const char* code, Formula::OnHost on_host) {
        return function_of(2, {code, on_host}, Type::boolean);
    };
    table["Equal"] = test("a == b", [](Numbers v) { return truth(v[0] == v[1]); });
    table["Less"] = test("a < b", [](Numbers v) { return truth(v[0] < v[1]); });
    table["LessOrEqual"] = test("a <= b", [](Numbers v) { return truth(v[0] <= v[1]); });
    table["Greater"] = test("a > b", [](Numbers v) { return truth(v[0] > v[1]); });
    table["GreaterOrEqual"] = test("a >= b", [](Numbers v) { return truth(v[0] >= v[1]); });
    table["And"] = test("a && b", [](Numbers v) { return v[0] * v[1]; });
    table["Or"] = test("a || b", [](Numbers v) { return v[0] + v[1]; });
    table["Xor"] = test("a != b", [](Numbers v) { return v[0] - v[1]; });
    table["Not"] = function_of(1, {"!a", [](Numbers v) { return truth(v[0] == 0); }});
    table["BitwiseAnd"] = function_of(2, "a & b");
    table["BitwiseOr"] = function_of(2, "a | b");
    table["BitwiseXor"] = function_of(2, "a ^ b");
    table["BitwiseNot"] = function_of(1, "~a");
    table["BitShift"] = [](const Layer& layer) {
        return function_of(2, layer.word("direction", {"LEFT", "RIGHT"}) == "LEFT"
                                  ? "b >= 0 && b < A_BITS ? a << b : 0"
                                  : "b >= 0 && b < A_BITS ? a >> b : a < 0 ? -1 : 0")(layer);
    };
    table["Where"] = [](const Layer& layer) {
        return Tensors{compute({"c ? a : b", [](Numbers v) { return v[2] != 0 ? v[0] : v[1]; }},
                               {layer.input(1), layer.input(2), layer.input(0)})};
    };
    table["Cast"] = [](const Layer& layer) {
        return Tensors{cast(layer.input(), type_with_number(layer.integer("to")))};
    };
    table["CastLike"] = [](const Layer& layer) { return Tensors{cast(layer.input(), layer.input(1).type)}; };
}

}  // namespace

void add_arithmetic_layers(LayerTable& table) {
    add_maths(table);
    add_activations(table);
    add_sums(table);
    add_logic(table);
}

}  // namespace cloom::nn
