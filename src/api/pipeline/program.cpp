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

    void add(Chain chain) {
        Statement statement{std::move(chain.targets), {}, {}};
        for (Term& term : chain.terms) {
            const bool is_first = &term == &chain.terms.front();
            if (names_.contains(term.name.text)) {
                if (!is_first || term.has_parentheses)
                    refuse_at(term.name.offset,
                              "'{}' names an image, so it can only start a chain or be an argument",
                              term.name.text);
                statement.source = term.name;
                continue;
            }
            if (const std::size_t count = result_count(statement);
                count != 1 && !ends_in_a_network(statement)) {
                refuse_at(term.name.offset, "{0} has {1} results; name them first, as in 'a, b = {0}'",
                          statement.steps.back().term.name.text,
                          count > 0 ? std::to_string(count) : "several");
            }
            const Step& step = statement.steps.emplace_back(step_for(std::move(term), is_first));
            if (is_first && !step.piped.empty())
                statement.source = {std::string(main_input), step.term.name.offset};
        }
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
    static std::size_t result_count(const Statement& statement) {
        if (statement.steps.empty()) return 1;
        const opdef::Definition& op = exec::Handles::definition(statement.steps.back().op);
        return op.any_results ? 0 : op.results.size();
    }

    /// Its results are counted when the file has been read.
    static bool ends_in_a_network(const Statement& statement) {
        return exec::Handles::definition(statement.steps.back().op).takes_further_inputs;
    }

    void name_results(const Statement& statement) {
        if (const std::size_t count = result_count(statement); count > 0)
            check_targets(program_, statement, count);
        std::set<std::string> here;
        for (const Name& target : statement.targets) {
            if (!here.insert(target.text).second)
                refuse_at(target.offset, "'{}' names two results", target.text);
            names_.insert(target.text);
        }
    }

    Operator find_operator(const Name& name, bool may_be_image) const {
        if (const auto own = own_.find(name.text); own != own_.end()) return own->second;
        try {
            return Operator::builtin(name.text);
        } catch (const UsageError&) {
            std::vector<std::string> known;
            if (may_be_image) known.assign(names_.begin(), names_.end());
            for (const auto& own : own_) known.push_back(own.first);
            refuse_at(name.offset, "{}", exec::unknown_operator(name.text, std::move(known)));
        }
    }

    Step step_for(Term term, bool is_first) const {
        Step step{find_operator(term.name, is_first && !term.has_parentheses), std::move(term), {}, {}};
        pointing_at(program_, step, [&] {
            try {
                check_arguments(step, is_first);
            } catch (const ArgumentError& error) {
                refuse_argument(error.argument(), "{}: {}", step.term.name.text, error.what());
            }
        });
        return step;
    }

    static void check_arguments(Step& step, bool is_first) {
        const opdef::Definition& op = exec::Handles::definition(step.op);
        const auto passed = std::span(op.slots).first(op.argument_count);
        const auto piped = std::ranges::find_if(passed, opdef::is_image, &opdef::Slot::role);
        if (piped != passed.end()) step.piped = piped->name;
        if (step.piped.empty() && !is_first)
            refuse("{} takes no image, so it can only start a chain", op.name);
        std::vector<std::string_view> keys;
        const auto further =
            std::ranges::stable_partition(step.term.arguments, [&](const WrittenArgument& argument) {
                return !argument.is_word || !graph::names_further_input(op, argument.key.text);
            });
        for (const WrittenArgument& argument : std::span(step.term.arguments.begin(), further.begin()))
            keys.emplace_back(argument.key.text);
        const int piped_slot = step.piped.empty() ? -1 : static_cast<int>(piped - passed.begin());
        const std::vector<int> slots = graph::match_arguments(op, keys, piped_slot);
        for (const int slot : slots) step.parameters.push_back(op.slots[slot].name);
        for (const WrittenArgument& argument : further) step.parameters.push_back(argument.key.text);
        for (std::size_t i = 0; i < slots.size(); ++i)
            check_value(op.slots[slots[i]], step.term.arguments[i]);
        for (int slot = 0; slot < static_cast<int>(passed.size()); ++slot) {
            if (slot != piped_slot && std::ranges::count(slots, slot) == 0)
                graph::read_argument(op.slots[slot], {});
        }
    }

    /// Leaves `is_word` set only for the name of an image, or of the frame's number.
    static void check_value(const opdef::Slot& slot, WrittenArgument& argument) {
        const auto* word = std::get_if<std::string>(&argument.value);
        if (argument.is_word && slot.is_flag && (*word == "true" || *word == "false")) {
            argument.value = *word == "true" ? 1.0 : 0.0;
        } else if (argument.is_word && (opdef::is_numeric(slot.role) || slot.numbers) && *word == "inf") {
            argument.value = HUGE_VAL;
        }
        argument.is_word = argument.is_word && std::holds_alternative<std::string>(argument.value) &&
                           (opdef::is_image(slot.role) || slot.role == Role::table ||
                            (opdef::is_numeric(slot.role) && *word == frame_number));
        if (!argument.is_word) graph::read_argument(slot, exec::to_given(argument.value));
    }

    Program& program_;
    std::set<std::string> names_;
    std::map<std::string, Operator> own_;
};

}  // namespace

Program compile(std::string_view text, const PipelineOptions& options) {
    if (text.size() > longest_text)
        refuse("a pipeline may have {} bytes, but this one has {}", longest_text, text.size());
    if (text.find('\0') != std::string_view::npos) refuse("the pipeline is not UTF-8 text; save it as UTF-8");
    Program program{normalize_text(text), {}, options.operators};
    Compiler compiler(program, options);
    for (Chain& chain : parse(program.text)) compiler.add(std::move(chain));
    return program;
}

void check_targets(const Program& program, const Statement& statement, std::size_t results) {
    const std::size_t names = statement.targets.size();
    if (names == 0 || names == results) return;
    refuse_at(program.text, statement.targets.back().offset,
              fmt::format("the chain has {} result{}, but {} name{}", results, results == 1 ? "" : "s", names,
                          names == 1 ? "" : "s"));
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
