#include "opdef/definition.hpp"

#include "base/samples.hpp"
#include "opdef/rules.hpp"
#include "opdef/slots.hpp"

#include <algorithm>
#include <atomic>

namespace cloom::opdef {
namespace {

constexpr std::size_t most_arguments = 32;
constexpr std::size_t most_header_lines = 256;
constexpr std::size_t most_forms = 4;

bool names_a_slot(const Entry& entry) {
    return entry.key == "param" || entry.key == "input" || entry.key == "window" || entry.key == "sampler" ||
           entry.key == "table" || entry.key == "reduce";
}

/// Puts a header and its functions together.
class Builder {
public:
    explicit Builder(Definition& definition)
        : op_(definition), file_(op_.source_file()), outline_(outline_of(file_)) {}

    void run() {
        if (outline_.header.size() > most_header_lines)
            file_.refuse(outline_.header.back(), "a header may have {} lines", most_header_lines);
        header_ = read_header(file_, outline_.header);
        op_.name = first().head.name;
        op_.summary = header_.summary;
        for (const Entry& entry : header_.entries) read_general(entry);
        if (op_.variables.empty()) {
            op_.variables.push_back(
                {"T",
                 {Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::f16, Type::f32}});
        }
        add_slots();
        for (const Function& function : outline_.functions) add_form(function);
        for (const int result : op_.results)
            op_.slots[result].columns = {result == op_.returned ? op_.name : op_.slots[result].name};
        for (const Entry& entry : header_.entries) read_with_slots(entry);
        check_whole(op_, outline_);
        for (const std::string_view name : outline_.own_names)
            op_.edits.push_back({file_.offset_of(name), name.size()});
        std::ranges::stable_sort(op_.edits, {}, &Edit::offset);
        const auto repeats = std::ranges::unique(op_.edits, {}, &Edit::offset);
        op_.edits.erase(repeats.begin(), repeats.end());
        if (!op_.builtin) find_suspects();
        op_.extensions.assign(outline_.extensions.begin(), outline_.extensions.end());
        op_.macros.assign(outline_.macros.begin(), outline_.macros.end());
        for (const std::string_view word : outline_.words) {
            op_.words.emplace(word);
            op_.uses_vectors = op_.uses_vectors || (word.back() >= '2' && word.back() <= '4');
        }
    }

private:
    const Function& first() const { return outline_.functions.front(); }

    void find_suspects() {
        // An extension may bring a type that the check does not know, and a macro may stand for anything.
        if (std::ranges::count(outline_.words, "cl_khr_fp16") != 0) return;
        const auto add_all = [&](Suspect::Kind kind, const std::vector<Tokens>& expressions) {
            for (const Tokens tokens : expressions) {
                const std::size_t start = file_.offset_of(tokens.front());
                const std::size_t length = file_.offset_of(tokens.back()) + tokens.back().size() - start;
                if (std::ranges::find_first_of(tokens, outline_.macros) == tokens.end() &&
                    file_.text.substr(start, length).find('#') == std::string_view::npos)
                    op_.suspects.push_back({kind, start, length});
            }
        };
        const Tokens code = outline_.code;
        for (std::size_t i = 0; i < op_.forms.size(); ++i) {
            if (op_.returned >= 0 && op_.forms[i].lanes[op_.returned] == 1)
                add_all(Suspect::Kind::result, unbounded_results(code.subspan(outline_.functions[i].start)));
        }
        if (std::ranges::count(outline_.own_names, "at") + std::ranges::count(outline_.macros, "at") == 0)
            add_all(Suspect::Kind::coordinate, coordinates_given(code));
    }

    const Entry* entry_for(std::string_view name) const {
        const Entry* found = nullptr;
        for (const Entry& entry : header_.entries) {
            if (!names_a_slot(entry) || entry.subject != name) continue;
            if (found != nullptr) file_.refuse(entry.subject, "'{}' already has a line in the header", name);
            found = &entry;
        }
        return found;
    }

    void read_types(const Entry& entry) {
        const std::size_t sign = entry.rest.find('=');
        TypeVariable variable{std::string(trim(entry.rest.substr(0, sign))), {}};
        if (sign == std::string_view::npos || variable.name.size() != 1 || variable.name[0] < 'A' ||
            variable.name[0] > 'Z') {
            file_.refuse(entry.rest, "expected a capital letter and its types, as in '@types T = u8 f32'");
        }
        if (std::ranges::count(op_.variables, variable.name, &TypeVariable::name) != 0) {
            file_.refuse(entry.rest, "{} already has its types", variable.name);
        }
        for (std::string_view rest = entry.rest.substr(sign + 1); !trim(rest).empty();) {
            const std::string_view word = take_word(rest);
            const auto type = type_named(word);
            if (!type)
                file_.refuse(
                    word,
                    "unknown type '{}'; the types are u8 i8 u16 i16 u32 i32 f16 f32 i64 f64 bool, with "
                    "blanks between",
                    word);
            variable.allowed.push_back(*type);
        }
        if (variable.allowed.empty()) file_.refuse(entry.rest, "{} needs at least one type", variable.name);
        op_.variables.push_back(std::move(variable));
    }

    void read_general(const Entry& entry) {
        if (entry.key == "types") read_types(entry);
        if (entry.key == "internal") op_.internal = true;
        if (entry.key == "opencv") op_.opencv_name = entry.rest;
        if (entry.key == "bound") {
            const auto number = [&](const char* name) {
                return entry[name].empty() ? 0 : read_number(file_, entry[name]);
            };
            op_.bounds.push_back({std::string(entry.subject), number("within"), number("relative"),
                                  number("share"), entry.text, number("farthest"), number("tie")});
        }
        if (entry.key == "alpha") {
            if (entry.subject != "keep") file_.refuse(entry.subject, "expected '@alpha keep'");
            op_.keeps_alpha = true;
        }
        for (std::string_view rest = entry.rest; entry.key == "channels" && !rest.empty();) {
            const std::string_view word = take_word(rest);
            if (word.size() != 1 || word[0] < '1' || word[0] > '4')
                file_.refuse(word, "a count of channels is 1, 2, 3 or 4");
            op_.channels.push_back(word[0] - '0');
        }
    }

    void add(Slot slot, std::string_view place) {
        if (op_.slot_named(slot.name) >= 0) file_.refuse(place, "the name '{}' is taken", slot.name);
        op_.slots.push_back(std::move(slot));
    }

    bool in_signature(std::string_view name) const {
        return std::ranges::count(first().arguments, name, &Declaration::name) != 0;
    }

    /// A type parameter stands before the parameter whose line follows its own, or else last.
    void add_type_parameters_before(const Entry* limit) {
        for (const Entry& entry : header_.entries) {
            if (&entry == limit) return;
            if (!entry["binds"].empty() && !in_signature(entry.subject) &&
                op_.slot_named(entry.subject) < 0) {
                add(read_type_parameter(file_, op_, entry), entry.subject);
            }
        }
    }

    void add_border() {
        const auto reads_outside = [](const Entry& entry) {
            return entry.key == "window" || entry.key == "sampler";
        };
        const auto entry = std::ranges::find_if(header_.entries, reads_outside);
        if (entry == header_.entries.end() && !op_.has(Role::sampler)) return;
        for (const Entry& other : header_.entries) {
            if (!other["border"].empty() && other["border"] != (*entry)["border"]) {
                file_.refuse(other["border"],
                             "an operator has one border; give it on the first @window or @sampler line");
            }
        }
        op_.border = static_cast<int>(op_.slots.size());
        for (Slot& slot : border_slots(file_, op_, entry == header_.entries.end() ? Entry() : *entry)) {
            add(std::move(slot), first().head.name);
        }
    }

    /// A composite that returns `Images` names them in the header, unless their number varies.
    void add_returned() {
        const auto named = std::ranges::find(header_.entries, "results", &Entry::key);
        if (named == header_.entries.end()) {
            op_.any_results = op_.composite && first().head.type == "Images";
            op_.returned = static_cast<int>(op_.slots.size());
            return add({.name = "return", .role = Role::result, .type = returned_type(first()).name},
                       first().head.name);
        }
        if (!op_.composite) file_.refuse(named->key, "for several results, take pointers to them");
        for (const std::string& name : split(named->rest, ' '))
            op_.slots.push_back({.name = name, .role = Role::result});
    }

    void add_slots() {
        if (first().arguments.size() > most_arguments)
            file_.refuse(first().head.name, "an operator may have {} arguments", most_arguments);
        std::vector<std::pair<Slot, std::string_view>> unpassed;
        for (const Declaration& argument : first().arguments) {
            if (op_.composite && argument.name == "border") continue;
            // What a later release has added follows the border, so that older calls keep their meaning.
            if (op_.composite && argument.name == "border_value") {
                add_type_parameters_before(nullptr);
                add_border();
                continue;
            }
            const Entry* entry = entry_for(argument.name);
            Slot slot = read_slot(file_, op_, argument, entry).slot;
            if (slot.role == Role::position || slot.role == Role::result) {
                unpassed.emplace_back(std::move(slot), argument.name);
                continue;
            }
            if (entry != nullptr && entry->key == "param") add_type_parameters_before(entry);
            slot.keyword_only = op_.border >= 0;
            add(std::move(slot), argument.name);
        }
        add_type_parameters_before(nullptr);
        if (op_.border < 0) add_border();
        op_.argument_count = op_.slots.size();
        if (first().head.type != "void") add_returned();
        for (auto& [slot, place] : unpassed) add(std::move(slot), place);
        for (const Declaration& argument : first().arguments)
            op_.signature.push_back(op_.slot_named(argument.name));
        for (std::size_t i = 0; i < op_.slots.size(); ++i) {
            if (op_.slots[i].role == Role::result) op_.results.push_back(static_cast<int>(i));
        }
        for (std::size_t i = 0; i < op_.argument_count; ++i) {
            if (op_.slots[i].role == Role::vector) add_lanes(i);
        }
    }

    /// From here on, each number of a vector is a parameter like any other.
    void add_lanes(std::size_t vector) {
        op_.slots[vector].first_lane = static_cast<int>(op_.slots.size());
        for (int i = 0; i < op_.slots[vector].lanes; ++i) {
            Slot lane = op_.slots[vector];
            lane.role = lane.lane_role;
            lane.name += fmt::format("__{}", i);
            add(std::move(lane), first().head.name);
        }
    }

    SpelledType returned_type(const Function& function) const {
        return op_.composite ? SpelledType() : read_type(file_, op_, function.head.type);
    }

    void add_form(const Function& function) {
        if (op_.composite) return;
        if (op_.forms.size() == most_forms)
            file_.refuse(function.head.name, "an operator may have {} OP functions", most_forms);
        if (function.head.name != op_.name) {
            file_.refuse(function.head.name,
                         "a file holds one operator, and this one holds '{}'; a helper takes no OP",
                         op_.name);
        }
        const auto differs = [&] {
            file_.refuse(function.head.name, "the OP functions of a file may differ only in their channels");
        };
        if (!std::ranges::equal(function.arguments, first().arguments, {}, &Declaration::name,
                                &Declaration::name) ||
            (function.head.type == "void") != (op_.returned < 0)) {
            differs();
        }
        Form form{std::vector<int>(op_.slots.size(), 1)};
        const auto record = [&](int index, Role role, const SpelledType& type) {
            const Slot& slot = op_.slots[index];
            if (role != slot.role || type.name != slot.type) differs();
            form.lanes[index] = type.lanes;
            form.whole_pixel = form.whole_pixel || type.lanes > 1;
        };
        if (op_.returned >= 0) record(op_.returned, Role::result, returned_type(function));
        op_.edits.push_back({file_.offset_of(function.head.name), function.head.name.size()});
        for (const Declaration& argument : function.arguments) {
            const int index = op_.slot_named(argument.name);
            const auto [slot, lanes] = read_slot(file_, op_, argument, entry_for(argument.name));
            record(index, slot.role, {slot.type, lanes});
            if (slot.lanes != op_.slots[index].lanes)
                file_.refuse(argument.type, "a parameter has one type in all the OP functions of a file");
            if (slot.role == Role::window || slot.role == Role::sampler || slot.role == Role::table) {
                op_.edits.push_back({file_.offset_of(argument.type), argument.type.size(), index, lanes});
            }
        }
        op_.forms.push_back(std::move(form));
    }

    int known_slot(std::string_view name) const {
        const int index = op_.slot_named(name);
        if (index >= 0) return index;
        std::vector<std::string> names;
        for (const Slot& slot : op_.slots) names.push_back(slot.name);
        refuse("{} has no argument '{}'{}", op_.name, name, suggestion(name, names));
    }

    Expression read_expression(std::string_view text, bool is_radius) {
        return Expression::parse(text, [&](std::string_view name) {
            const int index = known_slot(name);
            Slot& slot = op_.slots[index];
            if (!is_numeric(slot.role) && (is_radius || !(is_image(slot.role) || slot.role == Role::table))) {
                refuse("'{}' is not a parameter that holds a number", name);
            }
            slot.sets_radius = slot.sets_radius || (is_radius && slot.role != Role::number);
            return index;
        });
    }

    static Reduction read_kind(std::string_view word) {
        static const std::map<std::string_view, Reduction> kinds{{"sum", Reduction::sum},
                                                                 {"min", Reduction::min},
                                                                 {"max", Reduction::max},
                                                                 {"count", Reduction::count}};
        return kinds.contains(word) ? kinds.at(word) : Reduction::none;
    }

    void read_reduction(const Entry& entry, Slot& slot) {
        slot.reduction = read_kind(entry["by"]);
        if (slot.reduction == Reduction::none) refuse("@reduce needs by=sum, by=min, by=max or by=count");
        if (slot.reduction != Reduction::count) return;
        if (entry["bins"].empty()) refuse("by=count needs bins=N");
        if (op_.results.size() != 1) refuse("an operator that counts has one result");
        slot.bins = read_expression(entry["bins"], false);
        slot.count_type =
            entry["type"].empty() ? TypeName{.fixed = Type::i64} : read_type(file_, op_, entry["type"]).name;
    }

    void read_scan(const Entry& entry) {
        if (entry.subject != "return" || op_.returned < 0 || op_.results.size() != 1 || op_.scans())
            refuse("an operator that scans returns its one result, and has one line '@scan return ...'");
        op_.scan = {read_kind(entry["by"]), entry["along"] == "y"};
        if (!op_.scans() || op_.scan.by == Reduction::count) refuse("@scan needs by=sum, by=min or by=max");
        if (entry["along"] != "x" && entry["along"] != "y") refuse("@scan needs along=x or along=y");
    }

    void read_reach(const Entry& entry, Slot& slot) {
        if (entry["before"].empty() != entry["after"].empty() ||
            (!entry["before"].empty() && !entry["radius"].empty()))
            refuse("give radius=, or both before= and after=");
        if (!entry["radius"].empty())
            slot.before = slot.after = read_expression(entry["radius"], entry.key == "window");
        if (!entry["before"].empty()) {
            slot.before = read_expression(entry["before"], true);
            slot.after = read_expression(entry["after"], true);
        }
        if (entry["is"].empty()) return;
        static const std::map<std::string_view, Combination> kinds{{"sum", Combination::sum},
                                                                   {"min", Combination::min},
                                                                   {"max", Combination::max},
                                                                   {"median", Combination::median}};
        if (!kinds.contains(entry["is"])) refuse("expected is=sum, is=min, is=max or is=median");
        slot.combines = kinds.at(entry["is"]);
        if (!entry["weights"].empty()) {
            slot.weights = known_slot(entry["weights"]);
            const Slot& table = op_.slots[slot.weights];
            if (table.role != Role::table || table.converts || slot.combines == Combination::median)
                refuse("weights= takes a Table that does not convert, with is=sum, is=min or is=max");
        }
        const bool is_plain = op_.results.size() == 1 && !op_.keeps_alpha &&
                              std::ranges::none_of(op_.forms, &Form::whole_pixel) &&
                              std::ranges::count_if(op_.slots, is_image, &Slot::role) == 1;
        if (!is_plain) refuse("is= needs an operator on samples, with one image and one result");
    }

    void read_columns(const Entry& entry) {
        if (!op_.builtin) refuse("@columns is for built-in operators");
        std::vector<std::string> names = split(entry.rest, ' ');
        names.erase(names.begin());
        op_.slots[known_slot(entry.subject)].columns = std::move(names);
    }

    void read_with_slots(const Entry& entry) {
        try {
            if (entry.key == "size") op_.size = read_expression(entry.rest, false);
            if (entry.key == "gives") op_.gives = read_expression(entry.rest, false);
            if (entry.key == "batch") op_.batch = read_expression(entry.rest, false);
            if (entry.key == "planar") op_.planar = read_expression(entry.rest, false);
            if (entry.key == "repeats") op_.repeats = read_expression(entry.rest, false);
            if (entry.key == "scan") read_scan(entry);
            if (entry.key == "columns") read_columns(entry);
            if (!names_a_slot(entry)) return;
            Slot& slot = op_.slots[known_slot(entry.subject)];
            if ((entry.key == "reduce") != (slot.role == Role::result))
                refuse("@reduce is the line for 'return' and for pointers to results, and for no other");
            read_reach(entry, slot);
            if (entry.key == "reduce") read_reduction(entry, slot);
        } catch (const UsageError& error) {
            file_.refuse(entry.rest, "{}", error.what());
        }
    }

    Definition& op_;
    SourceFile file_;
    Outline outline_;
    Header header_;
};

Definition parse(std::string_view file, std::string_view source, Written written, bool builtin) {
    static std::atomic<std::uint64_t> last_id = 0;
    if (source.size() > longest_source)
        refuse("{}: an operator file may have {} bytes, but this one has {}", file, longest_source,
               source.size());
    if (source.find('\0') != std::string_view::npos)
        refuse("{}: this is not UTF-8 text; save it as UTF-8", file);
    Definition definition;
    definition.id = ++last_id;
    definition.file = file;
    definition.source = normalize_text(source);
    definition.written = written;
    definition.builtin = builtin;
    definition.composite = builtin && file.ends_with(".cpp");
    definition.takes_lists = definition.composite && !file.starts_with("ops/");
    definition.takes_further_inputs =
        definition.composite && find_word(source, "further_inputs") != std::string_view::npos;
    Builder(definition).run();
    return definition;
}

}  // namespace

bool depends_on_place(const Definition& op) {
    const auto position = std::ranges::find(op.slots, Role::position, &Slot::role);
    if (position == op.slots.end()) return false;
    const std::string_view source = op.source;
    for (std::size_t at = 0; (at = find_word(source, position->name, at + 1)) != std::string_view::npos;) {
        const bool is_declared = trim(source.substr(0, at)).ends_with("Position");
        if (!is_declared && !source.substr(at + position->name.size()).starts_with(".channel")) return true;
    }
    return false;
}

Definition parse_definition(std::string_view file, std::string_view source, Written written) {
    return parse(file, source, written, false);
}

Definition parse_builtin(std::string_view file, std::string_view source) {
    return parse(file, source, {}, true);
}

}  // namespace cloom::opdef
