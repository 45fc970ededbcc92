#pragma once

#include <cloom/image.hpp>

#include <filesystem>
#include <initializer_list>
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

/// An argument that may be an image, one number, `{1, 2, 3}` or `{{1, 2}, {3, 4}}`.
struct CLOOM_API ImageOrNumbers {
    /// Each of those forms converts to it.
    template <class T>
        requires std::is_arithmetic_v<T>
    ImageOrNumbers(T number) : value(static_cast<double>(number)) {}
    ImageOrNumbers(Image image) : value(std::move(image)) {}
    ImageOrNumbers(List list) : value(std::move(list)) {}
    ImageOrNumbers(std::initializer_list<double> numbers) : value(List{numbers}) {}
    ImageOrNumbers(std::initializer_list<std::initializer_list<double>> rows);

    Value value;
};

/// A value for the parameter called `name`, or for the next in order if the name is empty.
struct Argument {
    std::string name;
    Value value;
};

/// One input or parameter of an operator.
struct ParameterInfo {
    std::string name;
    /// "image", "images", "image or numbers", "table", "list", "integer", "number", "flag", "size", "choice"
    /// or "text".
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

/// How far a result may lie from OpenCV's: by `within`, plus `relative` times the result's scale.
struct Bound {
    /// When it holds, such as "interpolation=cubic,area&src=u8", or "always".
    std::string condition;
    double within = 0;
    double relative = 0;
    /// The share of the samples that may lie farther.
    double share = 0;
    std::string reason;
    /// If not 0, no sample lies farther than this.
    double farthest = 0;
    /// If not 0, a sample lies farther only where a decision is this near to a tie, and then it is what the
    /// other choice gives. `reason` names the decision. With no `share`, any number of samples may.
    double tie = 0;
};

/// An operator's schema, as its header gives it.
struct OperatorInfo {
    std::string name;
    std::string summary;
    /// The sample types that the first input may have.
    std::vector<Type> types;
    std::vector<ParameterInfo> parameters;
    /// Empty if their number depends on the input.
    std::vector<std::string> results;
    /// For a built-in, such as "filter".
    std::string subject = {};
    /// Empty if OpenCV has no such function.
    std::string opencv_name = {};
    /// Integer results are exact unless one of these holds.
    std::vector<Bound> bounds = {};
};

/// A built-in operator or a user's own. Both fuse alike.
class CLOOM_API Operator {
public:
    /// The built-in operator of this name.
    static Operator builtin(std::string_view name);

    /// Reads an operator file. A mistake in its header or signature is thrown here, and one in its body when
    /// a result is first computed. Both are a `UsageError` with the file, line and column.
    static Operator from_file(const std::filesystem::path& path);
    /// The same for the text of an operator file.
    static Operator from_source(std::string_view source);

    /// Its name, its description and its parameters.
    OperatorInfo info() const;

    /// The lazy result of an operator that has one. Takes values in order, then `Argument`s by name.
    template <class... Values>
    Image operator()(const Values&... values) const {
        return only_result(apply({to_argument(values)...}));
    }

    /// Checks the arguments and returns the lazy results. A parameter of the kind "images" gets all the
    /// images that come first, or that have its name.
    std::vector<Image> apply(const std::vector<Argument>& arguments) const;

private:
    friend struct exec::Handles;
    explicit Operator(std::shared_ptr<const opdef::Definition> definition)
        : definition_(std::move(definition)) {}

    template <class T>
    static Argument to_argument(const T& value) {
        if constexpr (std::is_same_v<T, Argument>) {
            return value;
        } else if constexpr (std::is_arithmetic_v<T>) {
            return {"", static_cast<double>(value)};
        } else {
            return {"", value};
        }
    }

    Image only_result(std::vector<Image> results) const;

    std::shared_ptr<const opdef::Definition> definition_;
};

/// The built-in operators, by name.
CLOOM_API std::vector<Operator> operators();

}  // namespace cloom
