#include "api/pipeline/program.hpp"

#include "api/image.hpp"
#include "api/operators/builtins.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "graph/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace cloom::pipeline {
namespace {

using opdef::Role;

class Compiler {
public:
    Compiler(Program& program, const PipelineOptions& options)
        : program_(program), names_(options.inputs.begin(), options.inputs.end()) {
        names_.emplace(main_input);
        for (const Operator& op : options.operators) {
            const opdef::Definition& added = exec::Handles::definition(op);
            const opdef::Definition& held =
                exec::Handles::definition(own_.emplace(added.name, op).first->second);
            if (held.source != added.source)
                refuse("two operators are called '{}', in {} and in {}", added.name, held.file, added.file);
        }
        if (!own_.contains(std::string(previous_result))) names_.emplace(previous_result);
    }

    bool has_loops() const { return !own_.contains(std::string(loop_word)); }

    void add(Chain chain) {
        if (const Term* only = chain.terms.size() == 1 ? chain.terms.data() : nullptr;
            only != nullptr && !only->has_parentheses && chain.targets.size() == 1 &&
            is_number(only->name.text))
            chain.numbers = {{{Formula::Instruction::Kind::name, only->name.offset, 0, only->name.text}}};
        if (chain.numbers) return name_numbers(chain.targets.front(), std::move(*chain.numbers));
        if (chain.terms.empty()) return list_outputs(chain);
        Statement statement{std::move(chain.targets)};
        const Term& first = chain.terms.front();
        if (names_.contains(first.name.text) && !first.has_parentheses) {
            statement.sources = {first.name};
            chain.terms.erase(chain.terms.begin());
        }
        statement.steps = steps_for(std::move(chain.terms), statement.sources.empty());
        if (statement.sources.empty() && (!statement.steps[0].piped.empty() || !statement.steps[0].op))
            statement.sources = {{std::string(main_input), statement.steps[0].term.name.offset}};
        name_results(statement);
        program_.statements.push_back(std::move(statement));
    }

private:
    template <class... Args>
    [[noreturn]] void refuse_at(std::size_t offset, fmt::format_string<Args...> format,
                                Args&&... args) const {
        pipeline::refuse_at(program_.text, offset, fmt::format(format, std::forward<Args>(args)...));
    }

    /// 0 if it depends on the input.
    static std::size_t result_count(const std::vector<Step>& steps) {
        if (steps.empty() || !steps.back().op) return 1;
        const opdef::Definition& op = exec::Handles::definition(*steps.back().op);
        return op.any_results ? 0 : op.results.size();
    }

    /// A network's results are counted when its file has been read.
    void need_one_result(const std::vector<Step>& steps, std::size_t offset) const {
        const std::size_t count = result_count(steps);
        if (count == 1 || exec::Handles::definition(*steps.back().op).takes_further_inputs) return;
        refuse_at(offset, "{0} has {1} results; name them first, as in 'a, b = {0}'",
                  steps.back().term.name.text, count > 0 ? std::to_string(count) : "several");
    }

    std::vector<Step> steps_for(std::vector<Term> terms, bool starts_chain) {
        std::vector<Step> steps;
        for (Term& term : terms) {
            const bool is_loop = !term.body.empty();
            if (names_.contains(term.name.text) && !is_loop)
                refuse_at(term.name.offset,
                          "'{}' names an image, so it can only start a chain or be an argument",
                          term.name.text);
            need_one_result(steps, term.name.offset);
            steps.push_back(is_loop ? loop_for(std::move(term))
                                    : step_for(std::move(term), starts_chain && steps.empty()));
        }
        return steps;
    }

    Step loop_for(Term term) {
        std::vector<Term> body = std::move(term.body);
        Step loop{.op = {}, .term = std::move(term), .body = steps_for(std::move(body), false)};
        need_one_result(loop.body, loop.body.back().term.name.offset);
        WrittenArgument& count = loop.term.arguments.front();
        count.is_whole = true;
        if (settle(count)) turns_of(program_, loop, count.value);
        return loop;
    }

    void list_outputs(const Chain& names) {
        for (const Name& name : names.targets) {
            if (!names_.contains(name.text))
                refuse_at(names.end,
                          "expected '=' after the names, since '{}' names no image; steps are joined by '|'",
                          name.text);
        }
        program_.statements.push_back({{}, names.targets});
    }

    void name_results(const Statement& statement) {
        if (const std::size_t count = result_count(statement.steps); count > 0)
            check_targets(program_, statement, count);
        std::set<std::string> here;
        for (const Name& target : statement.targets) {
            if (!here.insert(target.text).second)
                refuse_at(target.offset, "'{}' names two results", target.text);
            names_.insert(target.text);
            numbers_.erase(target.text);
        }
    }

    bool is_number(const std::string& name) const {
        return numbers_.contains(name) ||
               (name == frame_number && !names_.contains(name) && !own_.contains(name));
    }

    void name_numbers(const Name& name, Formula formula) {
        if (name.text == main_input || name.text == previous_result)
            refuse_at(name.offset, "'{}' must stay an image", name.text);
        std::optional<Value> value = constant_value(formula);
        if (const auto* list = value ? std::get_if<List>(&*value) : nullptr)
            named_numbers_ += list->numbers.size();
        if (named_numbers_ > 16 * longest_text)
            refuse_at(name.offset, "the lists with names may have 2^24 numbers in all");
        numbers_.insert_or_assign(name.text, std::move(value));
        names_.erase(name.text);
        program_.statements.push_back({.targets = {name}, .numbers = std::move(formula)});
    }

    /// Nothing if it depends on an image or on the frame. Throws for a name that is no number.
    std::optional<Value> constant_value(const Formula& formula) const {
        bool is_constant = true;
        for (const Formula::Instruction& part : formula.instructions) {
            if (part.kind == Formula::Instruction::Kind::property) {
                const std::string property = part.name.substr(part.name.find('.') + 1);
                if (property != "width" && property != "height" && property != "channels")
                    refuse_at(part.offset, "an image has width, height and channels, but no '{}'", property);
                is_constant = false;
            } else if (is_number(part.name)) {
                is_constant = is_constant && numbers_.contains(part.name) && numbers_.at(part.name);
            } else if (!part.name.empty() && !parse_number(part.name)) {
                refuse_unknown(part);
            }
        }
        if (!is_constant) return std::nullopt;
        return work_out(formula, program_.text, [&](const Formula::Instruction& part) {
            return numbers_.contains(part.name) ? *numbers_.at(part.name) : Value(*parse_number(part.name));
        });
    }

    [[noreturn]] void refuse_unknown(const Formula::Instruction& part) const {
        if (names_.contains(part.name))
            refuse_at(part.offset,
                      "'{0}' is an image, and signs are for numbers such as {0}.width; use add, multiply and "
                      "the like",
                      part.name);
        std::vector<std::string> known{std::string(frame_number)};
        for (const auto& number : numbers_) known.push_back(number.first);
        refuse_at(part.offset, "no number is called '{}'{}", part.name, suggestion(part.name, known));
    }

    /// Puts in the value of an argument's formula, and says whether it is known.
    bool settle(WrittenArgument& argument) const {
        if (argument.formula.instructions.empty()) return true;
        std::optional<Value> value = constant_value(argument.formula);
        if (!value) return false;
        argument.value = std::move(*value);
        argument.formula = {};
        return true;
    }

    Operator find_operator(const Name& name, bool may_be_image) const {
        if (const auto own = own_.find(name.text); own != own_.end()) return own->second;
        try {
            return Operator::builtin(name.text);
        } catch (const UsageError&) {
            if (numbers_.contains(name.text))
                refuse_at(name.offset, "'{}' names a number, so it can only be an argument", name.text);
            if (name.text == loop_word)
                refuse_at(name.offset, "write a loop as in iterate(3, erode | dilate)");
            std::vector<std::string> known{std::string(loop_word)};
            if (may_be_image) known.insert(known.end(), names_.begin(), names_.end());
            for (const auto& own : own_) known.push_back(own.first);
            refuse_at(name.offset, "{}", exec::unknown_operator(name.text, std::move(known)));
        }
    }

    Step step_for(Term term, bool is_first) const {
        Step step{find_operator(term.name, is_first && !term.has_parentheses), std::move(term)};
        // A mistake in a formula gets its own caret.
        for (const WrittenArgument& argument : step.term.arguments) {
            if (!argument.is_word && !argument.formula.instructions.empty()) constant_value(argument.formula);
        }
        pointing_at(program_, step, [&] {
            try {
                check_arguments(step, is_first);
            } catch (const ArgumentError& error) {
                refuse_argument(error.argument(), "{}: {}", step.term.name.text, error.what());
            }
        });
        return step;
    }

    /// In `stitch(b, c, plane)`, the names that come first are further images.
    void name_leading_images(const opdef::Definition& op, Term& term) const {
        for (WrittenArgument& argument : term.arguments) {
            if (!argument.is_word || !argument.key.text.empty()) return;
            const std::string& word = std::get<std::string>(argument.value);
            if (numbers_.contains(word) || std::ranges::count(op.slots[1].choices, word) != 0) return;
            argument.key.text = op.slots[0].name;
        }
    }

    void check_arguments(Step& step, bool is_first) const {
        const opdef::Definition& op = exec::Handles::definition(*step.op);
        const auto passed = std::span(op.slots).first(op.argument_count);
        const auto piped = std::ranges::find_if(passed, opdef::is_image, &opdef::Slot::role);
        if (piped != passed.end()) step.piped = piped->name;
        if (step.piped.empty() && !is_first)
            refuse("{} takes no image, so it can only start a chain", op.name);
        std::vector<std::string_view> keys;
        if (op.takes_several()) name_leading_images(op, step.term);
        const auto further =
            std::ranges::stable_partition(step.term.arguments, [&](const WrittenArgument& argument) {
                const bool is_further = graph::names_further_input(op, argument.key.text) ||
                                        (op.takes_several() && argument.key.text == step.piped);
                return !argument.is_word || !is_further;
            });
        for (const WrittenArgument& argument : std::span(step.term.arguments.begin(), further.begin()))
            keys.emplace_back(argument.key.text);
        const int piped_slot = step.piped.empty() ? -1 : static_cast<int>(piped - passed.begin());
        const std::vector<int> slots = graph::match_arguments(op, keys, piped_slot);
        for (const int slot : slots) step.parameters.push_back(op.slots[slot].name);
        for (WrittenArgument& argument : further) {
            step.parameters.push_back(argument.key.text);
            argument.formula = {};
        }
        for (std::size_t i = 0; i < slots.size(); ++i)
            check_value(op.slots[slots[i]], step.term.arguments[i]);
        for (int slot = 0; slot < static_cast<int>(passed.size()); ++slot) {
            if (slot != piped_slot && std::ranges::count(slots, slot) == 0)
                graph::read_argument(op.slots[slot], {});
        }
    }

    /// Leaves `is_word` set only for the name of an image, or of the frame's number.
    void check_value(const opdef::Slot& slot, WrittenArgument& argument) const {
        const auto* word = std::get_if<std::string>(&argument.value);
        if (argument.is_word && numbers_.contains(*word) && std::ranges::count(slot.choices, *word) == 0)
            argument.is_word = false;
        if (argument.is_word) argument.formula = {};
        argument.is_whole = slot.role == Role::integer || slot.role == Role::size ||
                            (slot.role == Role::vector && slot.lane_role == Role::integer);
        if (!settle(argument)) return;
        if (argument.is_word && slot.is_flag && (*word == "true" || *word == "false")) {
            argument.value = *word == "true" ? 1.0 : 0.0;
        } else if (argument.is_word && (opdef::is_numeric(slot.role) || slot.numbers) && *word == "inf") {
            argument.value = HUGE_VAL;
        }
        argument.is_word = argument.is_word && std::holds_alternative<std::string>(argument.value) &&
                           (opdef::is_image(slot.role) || slot.role == Role::table || slot.may_be_image ||
                            (opdef::is_numeric(slot.role) && *word == frame_number));
        if (!argument.is_word) graph::read_argument(slot, exec::to_given(argument.value));
    }

    Program& program_;
    /// Those of images.
    std::set<std::string> names_;
    /// Each with its value, unless that depends on an image or on the frame.
    std::map<std::string, std::optional<Value>> numbers_;
    std::size_t named_numbers_ = 0;
    std::map<std::string, Operator> own_;
};

/// Whether it calls an operator on the image from the left, with arguments that never change.
bool is_constant(const Step& step) {
    return step.op && !step.piped.empty() &&
           std::ranges::all_of(step.term.arguments, [](const WrittenArgument& each) {
               return each.formula.instructions.empty() && !each.is_word;
           });
}

}  // namespace

Program compile(std::string_view text, const PipelineOptions& options) {
    if (text.size() > longest_text)
        refuse("a pipeline may have {} bytes, but this one has {}", longest_text, text.size());
    if (text.find('\0') != std::string_view::npos) refuse("the pipeline is not UTF-8 text; save it as UTF-8");
    Program program{normalize_text(text), {}, options.operators};
    Compiler compiler(program, options);
    for (Chain& chain : parse(program.text, compiler.has_loops())) compiler.add(std::move(chain));
    for (Statement& statement : program.statements) {
        if (statement.sources.size() == 1 && !statement.steps.empty() &&
            std::ranges::all_of(statement.steps, is_constant))
            statement.cache = std::make_shared<exec::ChainCache>();
    }
    return program;
}

void check_targets(const Program& program, const Statement& statement, std::size_t results) {
    const std::size_t names = statement.targets.size();
    if (names == 0 || names == results) return;
    refuse_at(program.text, statement.targets.back().offset,
              fmt::format("the chain has {} result{}, but {} name{}", results, results == 1 ? "" : "s", names,
                          names == 1 ? "" : "s"));
}

std::int64_t turns_of(const Program& program, const Step& loop, const Value& count) {
    const auto* number = std::get_if<double>(&count);
    const bool fits =
        number != nullptr && *number >= 0 && *number <= most_steps && *number == std::floor(*number);
    if (!fits)
        refuse_at(program.text, loop.term.arguments.front().offset,
                  fmt::format("iterate: the count must be a whole number from 0 to {}", most_steps));
    return static_cast<std::int64_t>(*number);
}

void pointing_at(const Program& program, const Step& step, const std::function<void()>& action) {
    std::size_t offset = step.term.name.offset;
    try {
        action();
    } catch (const ArgumentError& error) {
        // Until the arguments are matched, an error knows one by its key or its number.
        for (std::size_t i = 0; i < step.term.arguments.size(); ++i) {
            const WrittenArgument& argument = step.term.arguments[i];
            if (i < step.parameters.size() ? step.parameters[i] == error.argument()
                                           : std::to_string(i) == error.argument())
                offset = argument.offset;
            if (step.parameters.empty() && argument.key.text == error.argument())
                offset = argument.key.offset;
        }
        refuse_at(program.text, offset, error.what());
    } catch (const UsageError& error) {
        refuse_at(program.text, offset, error.what());
    }
}

}  // namespace cloom::pipeline
