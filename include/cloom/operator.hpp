#pragma once

#include <cloom/image.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cloom {

namespace opdef {
struct Definition;
}

/// Numbers in rows of equal length: a size, a table or a matrix.
struct List {
    std::vector<double> numbers;
    /// The length of each level of nesting, outermost first. Empty for a flat list.
    std::vector<std::int64_t> dims = {};
};

/// What an operator takes: a number, a word, a list or an image. `std::monostate` asks for the default.
using Value = std::variant<std::monostate, double, std::string, List, Image>;

/// A value for the parameter called `name`, or for the next in order if the name is empty.
struct Argument {
    std::string name;
    Value value;
};

/// One input or parameter of an operator.
struct ParameterInfo {
    std::string name;
    /// "image", "table", "integer", "number", "size" or "choice".
    std::string kind;
    std::string description;
    bool required = true;
    bool keyword_only = false;
    /// `std::monostate` where there is none, or where the operator works it out.
    Value default_value;
    std::optional<double> minimum;
    std::optional<double> maximum;
    std::vector<std::string> choices;
};

/// An operator's schema, as its header gives it.
struct OperatorInfo {
    std::string name;
    std::string summary;
    /// The sample types that the first input may have.
    std::vector<Type> types;
    std::vector<ParameterInfo> parameters;
    std::vector<std::string> results;
};

/// An operator, for callers that know it only at run time.
class Operator {
public:
    /// The built-in operator of this name.
    static Operator builtin(std::string_view name);

    OperatorInfo info() const;

    /// Checks the arguments and returns the lazy results.
    std::vector<Image> apply(const std::vector<Argument>& arguments) const;

private:
    friend struct exec::Handles;
    explicit Operator(std::shared_ptr<const opdef::Definition> definition)
        : definition_(std::move(definition)) {}

    std::shared_ptr<const opdef::Definition> definition_;
};

/// The built-in operators, by name.
std::vector<Operator> operators();

}  // namespace cloom
