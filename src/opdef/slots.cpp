#include "opdef/slots.hpp"

#include "base/samples.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cloom::opdef {
namespace {

std::optional<TypeName> find_type(const Definition& definition, std::string_view name) {
    for (std::size_t i = 0; i < definition.variables.size(); ++i) {
        if (definition.variables[i].name == name) {
            return TypeName{.kind = TypeName::Kind::variable, .variable = static_cast<int>(i)};
        }
    }
    if (name == "Wide") return TypeName{.kind = TypeName::Kind::wide};
    if (name == "Real") return TypeName{.kind = TypeName::Kind::real};
    if (name == "Fine") return TypeName{.kind = TypeName::Kind::fine};
    for (const Type type : all_types) {
        // In a signature, `bool` is a flag. Images of bools come through a type variable.
        if (type != Type::boolean && (name == name_of(type) || (name == c_name(type) && type != Type::f16)))
            return TypeName{.fixed = type};
    }
    return std::nullopt;
}

std::pair<std::string_view, int> split_lanes(std::string_view spelling) {
    if (spelling.empty() || spelling.back() < '2' || spelling.back() > '4') return {spelling, 1};
    return {spelling.substr(0, spelling.size() - 1), spelling.back() - '0'};
}

/// Whether the line has `name=value`, which is the only value that the attribute takes.
bool has_flag(const SourceFile& file, const Entry& entry, std::string_view name, std::string_view value) {
    if (!entry[name].empty() && entry[name] != value) file.refuse(entry[name], "expected {}={}", name, value);
    return !entry[name].empty();
}

double read_in_range(const SourceFile& file, std::string_view text, const Slot& slot) {
    const double number = read_number(file, text);
    if (number < slot.minimum.value_or(-HUGE_VAL) || number > slot.maximum.value_or(HUGE_VAL))
        file.refuse(text, "the default lies outside the range");
    return number;
}

void read_default(const SourceFile& file, const Definition& definition, std::string_view text, Slot& slot) {
    if (text.empty()) return;
    slot.left_open = text == "open" && definition.composite;
    if (slot.left_open || (text == "auto" && (definition.composite || slot.role == Role::type))) {
        slot.fallback.kind = Default::Kind::automatic;
    } else if (slot.is_flag && (text == "true" || text == "false")) {
        slot.fallback = {.kind = Default::Kind::number, .number = text == "true" ? 1.0 : 0.0};
    } else if (!slot.choices.empty()) {
        if (std::ranges::find(slot.choices, text) == slot.choices.end()) {
            file.refuse(text, "{} must be one of {}, but is '{}'", slot.name, fmt::join(slot.choices, ", "),
                        text);
        }
        slot.fallback = {.kind = Default::Kind::word, .word = std::string(text)};
    } else if (text == "WHITE" && !definition.composite) {
        slot.fallback.kind = Default::Kind::white;
    } else if (slot.role == Role::vector && text.starts_with('[') && text.ends_with(']')) {
        slot.fallback.kind = Default::Kind::list;
        for (std::size_t start = 1, end = 0; start < text.size(); start = end + 1) {
            end = std::min(text.find(',', start), text.size() - 1);
            slot.fallback.numbers.push_back(read_in_range(file, trim(text.substr(start, end - start)), slot));
        }
        if (std::cmp_not_equal(slot.fallback.numbers.size(), slot.lanes))
            file.refuse(text, "expected one number, or a list of {}", slot.lanes);
    } else {
        slot.fallback = {.kind = Default::Kind::number, .number = read_in_range(file, text, slot)};
    }
}

void read_range(const SourceFile& file, std::string_view range, Slot& slot) {
    if (range.empty()) return;
    const std::size_t dots = range.find("..");
    if (dots == std::string_view::npos) file.refuse(range, "a range is LOW..HIGH, LOW.. or ..HIGH");
    if (dots > 0) slot.minimum = read_number(file, range.substr(0, dots));
    if (dots + 2 < range.size()) slot.maximum = read_number(file, range.substr(dots + 2));
    if (slot.minimum && slot.maximum && *slot.minimum > *slot.maximum)
        file.refuse(range, "the range is empty");
}

void bind_variable(const SourceFile& file, const Definition& definition, const Entry& entry, Slot& slot) {
    slot.role = Role::type;
    slot.type = read_type(file, definition, entry["binds"]).name;
    if (slot.type.kind != TypeName::Kind::variable)
        file.refuse(entry["binds"], "binds= takes a variable from @types");
    for (const Type type : definition.variables[slot.type.variable].allowed)
        slot.choices.emplace_back(name_of(type));
}

void read_parameter(const SourceFile& file, const Definition& definition, std::string_view type,
                    const Entry& entry, Slot& slot) {
    if (!entry["binds"].empty()) {
        bind_variable(file, definition, entry, slot);
    } else if (!entry["values"].empty()) {
        slot.role = Role::choice;
        slot.enum_name = type;
        slot.choices = split(entry["values"], ',');
        const auto is_word = [](const std::string& word) {
            return is_word_start(word[0]) && std::ranges::all_of(word, is_word_part);
        };
        if (slot.choices.empty() || !std::ranges::all_of(slot.choices, is_word)) {
            file.refuse(entry["values"], "values= takes words with commas between them");
        }
    } else if (type == "string_view" && definition.composite) {
        slot.role = Role::text;
    } else if ((type == "List" || type == "ImageOrNumbers") && definition.composite) {
        slot.role = Role::list;
        slot.may_be_image = slot.converts = type != "List";
    } else if (type == "bool") {
        slot.role = Role::integer;
        slot.type.fixed = Type::i32;
        slot.is_flag = true;
        slot.minimum = 0;
        slot.maximum = 1;
    } else if (type == "Size") {
        slot.role = Role::size;
        slot.type.fixed = Type::i32;
    } else {
        const SpelledType spelled = read_type(file, definition, type);
        slot.type = spelled.name;
        slot.role = slot.type.kind == TypeName::Kind::fixed && !is_float(slot.type.fixed) ? Role::integer
                                                                                          : Role::number;
        slot.lanes = spelled.lanes;
        if (slot.lanes > 1) slot.lane_role = std::exchange(slot.role, Role::vector);
    }
    slot.odd = has_flag(file, entry, "parity", "odd");
    slot.rounds_down = has_flag(file, entry, "round", "down");
    slot.fixed = has_flag(file, entry, "fixed", "yes");
    read_range(file, entry["range"], slot);
    read_default(file, definition, entry["default"], slot);
}

/// The type of an input that the signature does not give: `type=` on its line, or the first variable.
TypeName input_type(const SourceFile& file, const Definition& definition, const Entry* entry) {
    if (entry == nullptr || (*entry)["type"].empty()) return {.kind = TypeName::Kind::variable};
    return read_type(file, definition, (*entry)["type"]).name;
}

/// The attributes of an `@input` line.
void read_input(const SourceFile& file, const Definition& definition, const Entry& entry, int lanes,
                Slot& slot) {
    if (!entry["numbers"].empty()) slot.numbers = read_type(file, definition, entry["numbers"]).name;
    slot.rounds_down = has_flag(file, entry, "round", "down");
    if (!entry["channels"].empty()) {
        if (entry["channels"] != (lanes == 4 ? "any" : "1") || (lanes != 1 && lanes != 4))
            file.refuse(entry["channels"],
                        "write channels=1 for a sample, or channels=any for a pixel of four");
        slot.channels = lanes == 4 ? Channels::any : Channels::one;
    }
    if (!definition.composite && !entry["type"].empty())
        file.refuse(entry["type"], "the signature gives this type");
    if (!definition.composite && !entry["default"].empty() && (!slot.numbers || entry["default"] == "WHITE"))
        file.refuse(entry["default"], "an input's default is a number, and needs numbers=");
    read_default(file, definition, entry["default"], slot);
}

/// A composite's image, table or numbers.
void read_composite_input(const SourceFile& file, const Definition& definition, std::string_view type,
                          const Entry* entry, Slot& slot) {
    slot.type = input_type(file, definition, entry);
    if (entry != nullptr) read_input(file, definition, *entry, 1, slot);
    slot.is_several = type == "Images";
    slot.converts = type == "ImageOrNumbers";
    if (slot.converts && entry != nullptr && entry->key == "table") slot.role = Role::table;
    if (slot.converts && slot.role != Role::table) slot.numbers = slot.type;
}

void read_reader(const SourceFile& file, const Definition& definition, const Declaration& declaration,
                 const Entry* entry, Slot& slot) {
    if (slot.role == Role::window &&
        (entry == nullptr || ((*entry)["radius"].empty() && (*entry)["before"].empty())))
        file.refuse(declaration.name, "a Window needs its radius: add '/// @window {} radius=1' above",
                    slot.name);
    slot.type = input_type(file, definition, entry);
    if (entry == nullptr) return;
    if (!(*entry)["default"].empty()) file.refuse((*entry)["default"], "a Table has no default");
    slot.fixed = has_flag(file, *entry, "fixed", "yes");
    slot.converts = has_flag(file, *entry, "converts", "yes");
    slot.moves = has_flag(file, *entry, "moves", "yes");
    slot.read_inside = has_flag(file, *entry, "inside", "yes");
    if (slot.converts && slot.type.kind != TypeName::Kind::real && slot.type.kind != TypeName::Kind::fine)
        file.refuse((*entry)["converts"], "a table that converts needs type=Real or type=Fine");
}

}  // namespace

double read_number(const SourceFile& file, std::string_view text) {
    const auto number =
        parse_number(text.ends_with('f') && !text.ends_with("inf") ? text.substr(0, text.size() - 1) : text);
    if (!number || std::isnan(*number)) file.refuse(text, "expected a number, but found '{}'", text);
    return *number;
}

std::string_view c_name(Type type) {
    static constexpr std::array names{"uchar", "char",  "ushort", "short",  "uint", "int",
                                      "float", "float", "long",   "double", "uchar"};
    return names.at(static_cast<std::size_t>(type));
}

SpelledType read_type(const SourceFile& file, const Definition& definition, std::string_view spelling) {
    if (const auto name = find_type(definition, spelling)) return {*name};
    const auto [stem, lanes] = split_lanes(spelling);
    if (const auto name = find_type(definition, stem)) return {*name, lanes};
    std::vector<std::string> known{"Window", "Sampler", "Table", "Position", "Size", "Wide", "Real", "Fine"};
    for (const Type type : all_types) known.emplace_back(c_name(type));
    file.refuse(spelling, "unknown type '{}'{}", spelling, suggestion(spelling, known));
}

DeclaredSlot read_slot(const SourceFile& file, const Definition& definition, const Declaration& declaration,
                       const Entry* entry) {
    DeclaredSlot declared{{.name = std::string(declaration.name)}};
    Slot& slot = declared.slot;
    const std::string_view key = entry != nullptr ? entry->key : "";
    if (entry != nullptr) slot.description = entry->text;
    const auto [stem, lanes] = split_lanes(declaration.type);
    const auto expect_key = [&](std::string_view wanted) {
        if (!key.empty() && key != wanted)
            file.refuse(key, "'{}' is a {}, which takes no @{} line", slot.name, declaration.type, key);
    };

    if (key == "param" && stem != "Table") {
        read_parameter(file, definition, declaration.type, *entry, slot);
    } else if (definition.composite) {
        read_composite_input(file, definition, declaration.type, entry, slot);
    } else if (stem == "Window" || stem == "Sampler" || declaration.type == "Table") {
        expect_key(lower_case(stem));
        slot.role = stem == "Window" ? Role::window : stem == "Sampler" ? Role::sampler : Role::table;
        read_reader(file, definition, declaration, entry, slot);
        declared.lanes = lanes;
        if (entry != nullptr && has_flag(file, *entry, "channels", "any")) {
            if (lanes != 4) file.refuse((*entry)["channels"], "channels=any is for a Sampler4");
            slot.channels = Channels::any;
        }
    } else if (declaration.type == "Position") {
        expect_key("");
        slot.role = Role::position;
    } else {
        expect_key(declaration.pointer ? "reduce" : "input");
        const SpelledType spelled = read_type(file, definition, declaration.type);
        slot.role = declaration.pointer ? Role::result : Role::point;
        slot.type = spelled.name;
        declared.lanes = spelled.lanes;
        slot.is_undeclared = entry == nullptr && !definition.builtin && !definition.slots.empty();
        if (key == "input") read_input(file, definition, *entry, spelled.lanes, slot);
    }
    return declared;
}

Slot read_type_parameter(const SourceFile& file, const Definition& definition, const Entry& entry) {
    Slot slot{.name = std::string(entry.subject), .description = entry.text};
    read_parameter(file, definition, "", entry, slot);
    return slot;
}

std::vector<Slot> border_slots(const SourceFile& file, const Definition& definition, const Entry& entry) {
    Slot border{.name = "border",
                .role = Role::choice,
                .description = "What lies outside the image.",
                .fallback = {.kind = Default::Kind::word, .word = "reflect101"},
                .keyword_only = true,
                .enum_name = "Border",
                .choices = {"reflect101", "reflect", "replicate", "wrap", "constant"}};
    read_default(file, definition, entry["border"], border);
    const Slot value{.name = "border_value",
                     .role = Role::number,
                     .type = input_type(file, definition, &entry),
                     .description = "The value outside the image, with border=constant.",
                     .fallback = {.kind = Default::Kind::number},
                     .keyword_only = true};
    return {border, value};
}

}  // namespace cloom::opdef
