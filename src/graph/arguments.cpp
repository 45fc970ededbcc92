#include "graph/arguments.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cloom::graph {
namespace {

using opdef::Default;
using opdef::Role;
using opdef::Slot;

std::string advice_for(const Slot& slot, const Given& given) {
    if (slot.is_undeclared && (given.index() != 0 || slot.type.kind == opdef::TypeName::Kind::fixed))
        return fmt::format("; to make it a parameter, add the line '/// @param {}' above the function",
                           slot.name);
    // Whoever gives rows for a size has mistaken what the parameter is.
    const auto* const* list = std::get_if<const List*>(&given);
    const bool has_rows =
        std::holds_alternative<Format>(given) || (list != nullptr && (*list)->dims.size() > 1);
    return slot.role == Role::size && has_rows && !slot.description.empty() ? ". " + slot.description : "";
}

[[noreturn]] void wrong_kind(const Slot& slot, std::string_view wanted, const Given& given) {
    std::string found = std::holds_alternative<Format>(given) ? "an image" : "a list";
    if (const auto* number = std::get_if<double>(&given)) found = fmt::format("{}", *number);
    if (const auto* word = std::get_if<std::string_view>(&given)) found = fmt::format("'{}'", *word);
    refuse_argument(slot.name, "{} must be {}, but is {}{}", slot.name, wanted, found,
                    advice_for(slot, given));
}

double checked(const Slot& slot, double value) {
    const auto require = [&](bool holds, std::string_view rule) {
        if (!holds) refuse_argument(slot.name, "{} must be {}, but is {}", slot.name, rule, value);
    };
    require(!std::isnan(value), "a number");
    const bool whole = (slot.role == Role::vector ? slot.lane_role : slot.role) != Role::number;
    require(!whole || value == std::floor(value), "a whole number");
    const double least = slot.minimum.value_or(whole ? lowest_of(slot.type.fixed) : -HUGE_VAL);
    const double most = slot.maximum.value_or(whole ? highest_of(slot.type.fixed) : HUGE_VAL);
    if (value < least) require(false, fmt::format("at least {}", least));
    if (value > most) require(false, fmt::format("at most {}", most));
    require(!slot.odd || std::fmod(value, 2) != 0, "odd");
    return value;
}

opdef::Pair read_number(const Slot& slot, const Given& given) {
    if (const auto* number = std::get_if<double>(&given)) return {checked(slot, *number), *number};
    if (slot.role != Role::size) wrong_kind(slot, slot.is_flag ? "true or false" : "a number", given);
    const auto* const* list = std::get_if<const List*>(&given);
    if (list == nullptr || (*list)->numbers.size() != 2 || (*list)->dims.size() > 1) {
        wrong_kind(slot, "one number or [width, height]", given);
    }
    return {checked(slot, (*list)->numbers[0]), checked(slot, (*list)->numbers[1])};
}

std::vector<double> read_vector(const Slot& slot, const Given& given) {
    const auto* number = std::get_if<double>(&given);
    const auto* const* list = std::get_if<const List*>(&given);
    const std::string wanted = fmt::format("one number or a list of {}", slot.lanes);
    if (number == nullptr && list == nullptr) wrong_kind(slot, wanted, given);
    std::vector<double> numbers = number != nullptr ? std::vector{*number} : (*list)->numbers;
    if (numbers.size() != 1 && std::cmp_not_equal(numbers.size(), slot.lanes))
        refuse_argument(slot.name, "{} must be {}, but has {} numbers", slot.name, wanted, numbers.size());
    for (const double each : numbers) checked(slot, each);
    return numbers;
}

opdef::Pair read_choice(const Slot& slot, const Given& given) {
    const auto* word = std::get_if<std::string_view>(&given);
    const auto found = word != nullptr ? std::ranges::find(slot.choices, *word) : slot.choices.end();
    if (found != slot.choices.end()) return {static_cast<double>(found - slot.choices.begin())};
    const std::string wanted = fmt::format("one of {}", fmt::join(slot.choices, ", "));
    if (word == nullptr) wrong_kind(slot, wanted, given);
    refuse_argument(slot.name, "{} must be {}, but is '{}'{}", slot.name, wanted, *word,
                    suggestion(*word, slot.choices));
}

int slot_called(const opdef::Definition& op, std::string_view name) {
    const int index = op.slot_named(name);
    if (index >= 0 && index < static_cast<int>(op.argument_count)) return index;
    std::vector<std::string> known;
    known.reserve(op.argument_count);
    for (std::size_t i = 0; i < op.argument_count; ++i) known.push_back(op.slots[i].name);
    refuse_argument(std::string(name), "there is no parameter '{}'; it takes {}{}", name,
                    fmt::join(known, ", "), suggestion(name, known));
}

}  // namespace

bool names_further_input(const opdef::Definition& op, std::string_view name) {
    return op.takes_further_inputs && !name.empty() &&
           std::ranges::count(op.slots, name, &opdef::Slot::name) == 0;
}

std::vector<int> match_arguments(const opdef::Definition& op, std::span<const std::string_view> names,
                                 int piped) {
    std::vector<int> in_order;
    for (int slot = 0; slot < static_cast<int>(op.argument_count); ++slot) {
        if (slot != piped && !op.slots[slot].keyword_only) in_order.push_back(slot);
    }
    std::vector<int> slots;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty()) {
            const int slot = slot_called(op, names[i]);
            if (slot == piped)
                refuse_argument(std::string(names[i]), "{} comes from the left, so write 'NAME | {}'",
                                names[i], op.name);
            if (std::ranges::count(slots, slot) != 0)
                refuse_argument(std::string(names[i]), "{} is given twice", names[i]);
            slots.push_back(slot);
        } else if (i > 0 && !names[i - 1].empty()) {
            refuse_argument(std::to_string(i), "an argument with no name cannot follow one with a name");
        } else if (i >= in_order.size()) {
            std::string known;
            for (const int slot : in_order) known += (known.empty() ? "" : ", ") + op.slots[slot].name;
            refuse_argument(std::to_string(i), "too many arguments; it takes {}{}",
                            known.empty() ? "none" : known,
                            op.border >= 0 ? ", and border= and border_value= by name" : "");
        } else {
            slots.push_back(in_order[i]);
        }
    }
    return slots;
}

Operand read_argument(const Slot& slot, const Given& given) {
    Operand operand;
    if (std::holds_alternative<std::monostate>(given)) {
        if (slot.fallback.kind == Default::Kind::none)
            refuse_argument(slot.name, "{} is missing{}", slot.name, advice_for(slot, given));
        operand.automatic =
            slot.fallback.kind == Default::Kind::automatic || slot.fallback.kind == Default::Kind::white;
        operand.value = slot.fallback.kind == Default::Kind::word
                            ? read_choice(slot, slot.fallback.word)
                            : opdef::Pair{slot.fallback.number, slot.fallback.number};
        operand.constants = slot.fallback.numbers;
    } else if (slot.role == Role::vector) {
        operand.constants = read_vector(slot, given);
    } else if (opdef::is_numeric(slot.role)) {
        operand.value = read_number(slot, given);
    } else if (!slot.choices.empty()) {
        operand.value = read_choice(slot, given);
    } else if (slot.role == Role::text) {
        if (!std::holds_alternative<std::string_view>(given)) wrong_kind(slot, "text in quotes", given);
    } else if (slot.role == Role::list && !(slot.may_be_image && std::holds_alternative<Format>(given))) {
        if (!std::holds_alternative<const List*>(given)) wrong_kind(slot, "a list of numbers", given);
        shape_of(*std::get<const List*>(given));
    } else if (slot.numbers && !std::holds_alternative<Format>(given)) {
        if (std::holds_alternative<std::string_view>(given)) wrong_kind(slot, "an image or numbers", given);
        if (const auto* number = std::get_if<double>(&given); number != nullptr && std::isnan(*number))
            wrong_kind(slot, "a number", given);
    } else if (const auto* format = std::get_if<Format>(&given)) {
        operand.format = *format;
    } else if (slot.role == Role::table && std::holds_alternative<const List*>(given)) {
        const List& list = *std::get<const List*>(given);
        if (list.numbers.empty()) refuse_argument(slot.name, "{} is empty", slot.name);
        operand.format.shape = shape_of(list);
        if (slot.fixed && list.numbers.size() <= most_fixed_taps) operand.constants = list.numbers;
    } else {
        wrong_kind(slot, slot.role == Role::table ? "a list or an array" : "an image", given);
    }
    return operand;
}

Shape shape_of(const List& list) {
    const auto count = static_cast<std::int64_t>(list.numbers.size());
    const Shape shape = list.dims.empty() ? Shape::from_dims({&count, 1}) : Shape::from_dims(list.dims);
    const auto fits = [&](std::int64_t length) { return length > 0 && length <= count; };
    if (!std::ranges::all_of(list.dims, fits) || shape.batch != 1 || shape.is_plain_tensor() ||
        shape.samples() != count) {
        refuse("a list of {} numbers cannot have the shape ({})", count, fmt::join(list.dims, ", "));
    }
    return shape;
}

}  // namespace cloom::graph
