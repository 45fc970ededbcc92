#include "api/pipeline/formula.hpp"

#include "api/pipeline/syntax.hpp"
#include "base/fail.hpp"

#include <cmath>

namespace cloom::pipeline {
namespace {

using Operation = Formula::Instruction::Kind;

/// Here a number is a list with no axes.
List as_list(Value value) {
    if (const auto* number = std::get_if<double>(&value)) return {{*number}};
    return std::get<List>(std::move(value));
}

Value as_value(List list) {
    return list.dims.empty() ? Value(list.numbers.front()) : Value(std::move(list));
}

List combined(const Formula::Instruction& sign, const List& left, const List& right, std::string_view text) {
    if (!left.dims.empty() && !right.dims.empty() && left.dims != right.dims)
        refuse_at(text, sign.offset, "the two lists must have one shape");
    List result = left.dims.empty() ? right : left;
    for (std::size_t i = 0; i < result.numbers.size(); ++i) {
        const double a = left.numbers[left.dims.empty() ? 0 : i],
                     b = right.numbers[right.dims.empty() ? 0 : i];
        if (sign.kind == Operation::divide && b == 0) refuse_at(text, sign.offset, "this divides by 0");
        result.numbers[i] = sign.kind == Operation::add        ? a + b
                            : sign.kind == Operation::subtract ? a - b
                            : sign.kind == Operation::multiply ? a * b
                                                               : a / b;
    }
    return result;
}

struct Operand {
    List list;
    /// Where it starts.
    std::size_t offset;
};

List listed(std::span<const Operand> items, std::size_t offset, std::string_view text) {
    constexpr std::size_t most_numbers = longest_text;
    List result;
    for (const Operand& item : items) {
        if (item.list.dims != items.front().list.dims)
            refuse_at(text, item.offset, "the rows of a list must have one length");
        result.numbers.insert(result.numbers.end(), item.list.numbers.begin(), item.list.numbers.end());
        if (result.numbers.size() > most_numbers)
            refuse_at(text, offset, fmt::format("a list may have {} numbers", most_numbers));
    }
    if (!items.empty()) result.dims = items.front().list.dims;
    result.dims.insert(result.dims.begin(), std::ssize(items));
    if (result.dims.size() > deepest_list)
        refuse_at(text, offset, fmt::format("lists may be nested {} deep", deepest_list));
    return result;
}

}  // namespace

Value work_out(const Formula& formula, std::string_view text, const LookUp& look_up) {
    std::vector<Operand> stack;
    for (const Formula::Instruction& next : formula.instructions) {
        switch (next.kind) {
            case Operation::number: stack.push_back({{{next.number}}, next.offset}); break;
            case Operation::name:
            case Operation::property: stack.push_back({as_list(look_up(next)), next.offset}); break;
            case Operation::negate:
                for (double& number : stack.back().list.numbers) number = -number;
                break;
            case Operation::list: {
                const auto count = static_cast<std::size_t>(next.number);
                List list = listed(std::span(stack).last(count), next.offset, text);
                stack.resize(stack.size() - count);
                stack.push_back({std::move(list), next.offset});
                break;
            }
            default: {
                const Operand right = std::move(stack.back());
                stack.pop_back();
                stack.back().list = combined(next, stack.back().list, right.list, text);
            }
        }
    }
    return as_value(std::move(stack.back().list));
}

Value rounded_down(Value value) {
    List list = as_list(std::move(value));
    // 100 * 0.29 falls just short of 29.
    for (double& number : list.numbers) number = std::floor(number + 1e-9);
    return as_value(std::move(list));
}

}  // namespace cloom::pipeline
