#include "tensors/elementwise.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "tensors/host.hpp"
#include "tensors/selection.hpp"
#include "tensors/target.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace cloom::nn {
namespace {

/// That of an operand which needs no copy for it, or else one that suits the largest.
Layout layout_for(const Tensors& operands, const Dims& dims) {
    for (const Tensor& operand : operands) {
        const std::optional<Layout> own = own_layout(expanded(operand, dims));
        if (own && (!own->columns.empty() || operands.size() == 1)) return *own;
    }
    return likely_layout(expanded(
        std::ranges::max(operands, {}, [](const Tensor& each) { return each.rows ? each.count() : 0; }),
        dims));
}

/// The operand, broadcast to the shape. Where whole rows or columns repeat, they are read from the smaller
/// array.
Image spread(const Tensor& operand, const Dims& dims, const Layout& layout) {
    Tensor tensor = expanded(operand, dims);
    const auto repeats = [&](int axis) { return dims[axis] > 1 && tensor.steps[axis] == Step(); };
    const auto varies = [&](int axis) { return dims[axis] > 1 && !repeats(axis); };
    const auto first = std::ranges::find_if(layout.rows, varies);
    const auto end = std::max(first, std::find_if(layout.rows.rbegin(), layout.rows.rend(), varies).base());
    const bool has_columns = std::ranges::any_of(layout.columns, varies);
    const bool has_gaps =
        std::any_of(first, end, repeats) || (has_columns && std::ranges::any_of(layout.columns, repeats));
    if (has_gaps || std::ranges::none_of(axes_from(0, tensor.rank()), repeats))
        return rows_in(tensor, layout);
    const auto length = [&](const Axes& axes) { return static_cast<int>(count_of(dims_along(dims, axes))); };
    Tensor small = tensor;
    for (int axis = 0; axis < tensor.rank(); ++axis) small.dims[axis] = repeats(axis) ? 1 : dims[axis];
    return primitive::broadcast(rows_in(small, layout), {length(layout.columns), length(layout.rows)},
                                length({end, layout.rows.end()}), length({first, end}), has_columns,
                                first != end);
}

/// Plans are keyed by an operator's definition, so each is kept.
Operator operator_for(const std::string& source) {
    static auto* const known = new std::map<std::string, Operator>();
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const auto found = known->find(source);
    return (found != known->end() ? found : known->emplace(source, Operator::from_source(source)).first)
        ->second;
}

Tensor compute_on_host(Formula::OnHost function, const Tensors& operands, const Dims& dims, Type type) {
    std::vector<std::vector<double>> numbers;
    for (const Tensor& operand : operands)
        numbers.push_back(numbers_of(operand.count() == 1 ? operand : expanded(operand, dims)));
    std::vector<double> results(static_cast<std::size_t>(count_of(dims))), at(operands.size());
    const bool is_whole = !is_float(type) && type != Type::boolean;
    for (std::size_t i = 0; i < results.size(); ++i) {
        for (std::size_t k = 0; k < at.size(); ++k) at[k] = numbers[k][numbers[k].size() == 1 ? 0 : i];
        results[i] = is_whole ? std::trunc(function(at.data())) : function(at.data());
    }
    return constant(type, dims, results);
}

Tensor compute_as(const Formula& formula, const Tensors& operands, Type result, Type stored) {
    const Dims dims = common_dims(operands);
    if (count_of(dims) == 0) return constant(result, dims, std::vector<double>());
    // The host saturates, where narrow integers must wrap.
    const bool suits_host =
        formula.on_host != nullptr && (is_float(result) || size_of(result) >= 4 || result == Type::boolean);
    if (suits_host && std::ranges::all_of(operands, &Tensor::is_constant))
        return compute_on_host(formula.on_host, operands, dims, result);
    const Layout layout = layout_for(operands, dims);
    // One constant number is a kernel's argument. The first operand of a function of constants stays an
    // image.
    const bool has_image = !std::ranges::all_of(operands, &Tensor::is_constant);
    std::string header, parameters;
    std::vector<Argument> arguments;
    for (const Tensor& operand : operands) {
        const char name = static_cast<char>('a' + arguments.size()),
                   variable = static_cast<char>('A' + arguments.size());
        const bool is_number = operand.is_constant() && operand.count() == 1 &&
                               operand.type != Type::boolean && (has_image || !arguments.empty()) &&
                               std::isfinite(number_of(operand));
        arguments.push_back({std::string(1, name),
                             is_number ? Value(number_of(operand)) : Value(spread(operand, dims, layout))});
        const Type held = is_number ? register_of(Target::stored(operand.type))
                                    : std::get<Image>(arguments.back().value).type();
        header += fmt::format("/// @types {} = {}\n", variable, name_of(held)) +
                  (is_number ? fmt::format("/// @param {}\n", name) : "");
        parameters += fmt::format("{}{} {}", parameters.empty() ? "" : ", ", variable, name);
    }
    const Operator op =
        operator_for(fmt::format("{}/// @types R = {}\nOP R layer({}) {{ return (R)({}); }}\n", header,
                                 name_of(stored), parameters, formula.text));
    return on_device(op.apply(arguments).front(), result, dims, layout);
}

}  // namespace

Tensor compute(const Formula& formula, const Tensors& operands, std::optional<Type> type) {
    const Type result = type.value_or(operands.at(0).type);
    return compute_as(formula, operands, result, Target::stored(result));
}

Tensor compute_unrounded(const Formula& formula, const Tensors& operands) {
    return compute_as(formula, operands, operands.at(0).type, register_of(Target::stored(operands[0].type)));
}

Tensor cast(const Tensor& tensor, Type type) {
    if (tensor.type == type) return tensor;
    if (type == Type::boolean)
        return compute({"a != 0", [](const double* v) { return v[0] != 0 ? 1.0 : 0.0; }}, {tensor}, type);
    return compute({"a", [](const double* v) { return v[0]; }}, {tensor}, type);
}

Tensor plus(const Tensor& a, const Tensor& b) {
    return compute({"a + b", [](const double* v) { return v[0] + v[1]; }}, {a, b});
}

Tensor times(const Tensor& a, const Tensor& b) {
    return compute({"a * b", [](const double* v) { return v[0] * v[1]; }}, {a, b});
}

Tensors apply_to_samples(const Operator& op, const Tensors& operands,
                         const std::vector<Argument>& parameters) {
    const Dims dims = common_dims(operands);
    const Layout layout = layout_for(operands, dims);
    std::vector<Argument> arguments;
    for (const Tensor& operand : operands)
        arguments.push_back(
            {"", cloom::convert(spread(operand, dims, layout), Target::stored(operand.type))});
    arguments.insert(arguments.end(), parameters.begin(), parameters.end());
    const Image first = std::get<Image>(arguments.front().value);
    Tensors results;
    for (const Image& rows : op.apply(arguments)) {
        if (rows.shape() != first.shape())
            refuse("an operator that serves a layer must give one sample for each of its input's");
        results.push_back(
            on_device(rows, rows.type() == first.type() ? operands[0].type : rows.type(), dims, layout));
    }
    return results;
}

Tensor taken(const Tensor& data, const Tensor& indices) {
    const Layout layout = likely_layout(indices);
    return on_device(primitive::entry_at(rows_in(cast(indices, Type::i32), layout),
                                         rows_in(data, natural_layout(data.rank()))),
                     data.type, indices.dims, layout);
}

}  // namespace cloom::nn
