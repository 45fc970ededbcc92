#pragma once

#include "api/operators/chain.hpp"
#include "api/pipeline/syntax.hpp"

#include <cloom/pipeline.hpp>

namespace cloom::pipeline {

inline constexpr std::string_view main_input = "in";
inline constexpr std::string_view frame_number = "frame";
inline constexpr std::string_view previous_result = "previous";
/// In one chain, with its loops counted out.
inline constexpr std::int64_t most_steps = 1 << 20;

/// A term that calls an operator, or a loop.
struct Step {
    /// Empty for a loop.
    std::optional<Operator> op;
    Term term;
    /// The parameter that each written argument goes to.
    std::vector<std::string> parameters = {};
    /// The parameter that takes the image from the left; empty if the operator takes none.
    std::string piped = {};
    std::vector<Step> body = {};
};

/// A chain with its operators looked up, or numbers that depend on an image's size or on the frame.
struct Statement {
    std::vector<Name> targets;
    /// The images that it starts from: none if its first operator makes one, and several only with no steps.
    std::vector<Name> sources = {};
    std::vector<Step> steps = {};
    std::optional<Formula> numbers = {};
    /// Set if the steps depend on nothing but their one source.
    std::shared_ptr<exec::ChainCache> cache = {};
};

struct Program {
    std::string text;
    std::vector<Statement> statements;
    /// The user's own.
    std::vector<Operator> operators;

    static const Program& of(const Pipeline& pipeline) { return *pipeline.program_; }
};

/// Parses the text and checks all that shows without the images.
Program compile(std::string_view text, const PipelineOptions& options);

/// Runs `action`, and points at the argument or the operator if it refuses.
void pointing_at(const Program& program, const Step& step, const std::function<void()>& action);

/// Throws unless the statement has a name for each result, or none.
void check_targets(const Program& program, const Statement& statement, std::size_t results);

/// How often a loop runs, if that is its argument's value. Throws if no loop can.
std::int64_t turns_of(const Program& program, const Step& loop, const Value& count);

}  // namespace cloom::pipeline
