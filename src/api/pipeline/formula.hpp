#pragma once

#include <cloom/operator.hpp>

#include <functional>

namespace cloom::pipeline {

/// Arithmetic on numbers and lists, in postfix order.
struct Formula {
    struct Instruction {
        enum class Kind : char { number, name, property, negate, add, subtract, multiply, divide, list };

        Kind kind = Kind::number;
        /// Where it stands in the text.
        std::size_t offset = 0;
        /// For a list, how many items it has.
        double number = 0;
        /// "t" for a name, and "in.width" for a property.
        std::string name = {};
    };

    std::vector<Instruction> instructions;

    /// The name that is the whole of it; empty if it is more, or something else.
    std::string lone_name() const {
        return instructions.size() == 1 && instructions[0].kind == Instruction::Kind::name
                   ? instructions[0].name
                   : "";
    }
};

/// Gives the number or the list that a name or a property stands for.
using LookUp = std::function<Value(const Formula::Instruction&)>;

/// A number or a list. `text` is for messages.
Value work_out(const Formula& formula, std::string_view text, const LookUp& look_up);

/// A number or a list with each fraction dropped, towards minus infinity.
Value rounded_down(Value value);

}  // namespace cloom::pipeline
