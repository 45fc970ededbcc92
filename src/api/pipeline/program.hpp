#pragma once

#include "api/pipeline/syntax.hpp"

#include <cloom/pipeline.hpp>

namespace cloom::pipeline {

inline constexpr std::string_view main_input = "in";
inline constexpr std::string_view frame_number = "frame";
inline constexpr std::string_view previous_result = "previous";

/// A term that calls an operator.
struct Step {
    Operator op;
    Term term;
    /// The parameter that each written argument goes to.
    std::vector<std::string> parameters;
    /// The parameter that takes the image from the left; empty if the operator takes none.
    std::string piped;
};

/// A chain with its operators looked up.
struct Statement {
    std::vector<Name> targets;
    /// The image that it starts from; empty if its first operator makes one.
    Name source;
    std::vector<Step> steps;
};

struct Program {
    std::string text;
    std::vector<Statement> statements;
    /// The user's own.
    std::vector<Operator> operators;
};

/// Parses the text and checks all that shows without the images.
Program compile(std::string_view text, const PipelineOptions& options);

/// Runs `action`, and points at the argument or the operator if it refuses.
void pointing_at(const Program& program, const Step& step, const std::function<void()>& action);

/// Throws unless the statement has a name for each result, or none.
void check_targets(const Program& program, const Statement& statement, std::size_t results);

}  // namespace cloom::pipeline
