#include "api/operators/numbers.hpp"

#include "api/operators/builtins.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"

#include <algorithm>
#include <cmath>

namespace cloom {
namespace {

/// A type that loses nothing of the first image's samples, and nothing of the numbers that shows in the
/// result.
Type type_for(const opdef::TypeName& name, const graph::Call& call, Type first) {
    using Kind = opdef::TypeName::Kind;
    const Type result = call.operands[call.op->results.front()].type;
    if (name.kind == Kind::fixed || name.kind == Kind::variable ||
        (name.kind == Kind::wide && !is_float(result)))
        return call.resolve(name);
    const bool needs_more =
        result == Type::f64 || outgrows_f32(first) || (name.kind == Kind::fine && !is_float(first));
    return needs_more ? call.fine : Type::f32;
}

}  // namespace

ImageOrNumbers::ImageOrNumbers(std::initializer_list<std::initializer_list<double>> rows) {
    const std::size_t columns = rows.size() > 0 ? rows.begin()->size() : 0;
    List list{{}, {static_cast<std::int64_t>(rows.size()), static_cast<std::int64_t>(columns)}};
    for (const auto& row : rows) {
        if (row.size() != columns)
            refuse("the rows of a list must have one length, but have {} and {}", columns, row.size());
        list.numbers.insert(list.numbers.end(), row);
    }
    value = std::move(list);
}

bool exec::stands_for_numbers(const opdef::Slot& slot, const Value* value, const Image& first) {
    const auto* image = std::get_if<Image>(value);
    if (image == nullptr) return true;
    const Shape& shape = image->shape();
    const bool is_statistic = (shape.kept_axes & Shape::row_axis) == 0 && shape.height == 1 &&
                              shape.channels == 1 &&
                              (shape.width == 1 || shape.width == first.shape().channels);
    const bool is_alike = shape == first.shape() && image->type() == first.type();
    if (is_statistic && !is_alike) return true;
    if (image->type() != first.type())
        refuse_argument(slot.name, "{0} must be {1}, but is {2}; use convert({1}) first", slot.name,
                        name_of(first.type()), name_of(image->type()));
    return false;
}

Image exec::spread_over(const Image& first, const Value* value, const graph::Call& call, int slot) {
    const opdef::Slot& input = call.slot(slot);
    const Type type = type_for(*input.numbers, call, first.type());
    const Argument as_type{"type", std::string(name_of(type))};
    const bool floors = input.rounds_down && !is_float(type);
    const auto* list = std::get_if<List>(value);
    const int channels = first.shape().channels;
    if (list != nullptr && list->numbers.size() != 1 && std::cmp_not_equal(list->numbers.size(), channels))
        refuse_argument(input.name,
                        "{} must be an image, one number, or one for each of {} channels, but has {} numbers",
                        input.name, channels, list->numbers.size());
    // Each of a GPU's work-items would round and limit the numbers anew, in doubles.
    const auto is_plain = [](double number) {
        return std::abs(number) <= 0x1p24 && number == std::floor(number);
    };
    if (list != nullptr && type == Type::i32 && std::ranges::all_of(list->numbers, is_plain))
        return builtin_operator("spread_whole")(first, *value);
    if (list != nullptr || std::get_if<Image>(value) != nullptr)
        return builtin_operator("spread")(first, *value, floors, as_type);
    const auto* given = std::get_if<double>(value);
    const double number = given != nullptr ? *given : input.fallback.number;
    return builtin_operator("uniform")(first, floors ? std::floor(number) : number, as_type);
}

}  // namespace cloom
