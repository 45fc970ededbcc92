#include "commands.hpp"
#include "json.hpp"

#include <fmt/ranges.h>

#include <cloom/operator.hpp>

#include <map>

namespace cloom::cli {
namespace {

std::vector<std::string> type_names(const OperatorInfo& op) {
    std::vector<std::string> names;
    names.reserve(op.types.size());
    for (const Type type : op.types) names.emplace_back(name_of(type));
    return names;
}

Json to_json(const OperatorInfo& op) {
    Json parameters = Json::array();
    for (const ParameterInfo& parameter : op.parameters) {
        Json entry{{"name", parameter.name},
                   {"kind", parameter.kind},
                   {"description", parameter.description},
                   {"required", parameter.required},
                   {"keyword_only", parameter.keyword_only}};
        if (const auto* number = std::get_if<double>(&parameter.default_value)) entry["default"] = *number;
        if (const auto* word = std::get_if<std::string>(&parameter.default_value)) entry["default"] = *word;
        if (parameter.minimum) entry["minimum"] = *parameter.minimum;
        if (parameter.maximum) entry["maximum"] = *parameter.maximum;
        if (!parameter.choices.empty()) entry["choices"] = parameter.choices;
        parameters.push_back(entry);
    }
    Json bounds = Json::array();
    for (const Bound& bound : op.bounds)
        bounds.push_back({{"condition", bound.condition},
                          {"within", bound.within},
                          {"relative", bound.relative},
                          {"share", bound.share},
                          {"reason", bound.reason},
                          {"farthest", bound.farthest},
                          {"tie", bound.tie}});
    return {{"name", op.name},          {"subject", op.subject}, {"opencv_name", op.opencv_name},
            {"bounds", bounds},         {"summary", op.summary}, {"types", type_names(op)},
            {"parameters", parameters}, {"results", op.results}};
}

std::string with_default(const ParameterInfo& parameter) {
    if (const auto* number = std::get_if<double>(&parameter.default_value))
        return parameter.kind == "flag" ? fmt::format("{}={}", parameter.name, *number != 0)
                                        : fmt::format("{}={}", parameter.name, *number);
    if (const auto* word = std::get_if<std::string>(&parameter.default_value))
        return fmt::format("{}={}", parameter.name, *word);
    return parameter.required ? parameter.name : fmt::format("[{}]", parameter.name);
}

std::string allowed_values(const ParameterInfo& parameter) {
    if (!parameter.choices.empty()) return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
    if (parameter.kind == "flag") return "true or false";
    if (parameter.minimum && parameter.maximum)
        return fmt::format("{}, {} to {}", parameter.kind, *parameter.minimum, *parameter.maximum);
    if (parameter.minimum) return fmt::format("{}, at least {}", parameter.kind, *parameter.minimum);
    return parameter.maximum ? fmt::format("{}, at most {}", parameter.kind, *parameter.maximum)
                             : parameter.kind;
}

/// As a pipeline writes it: without the image that comes from the left.
void describe(const OperatorInfo& op) {
    std::vector<std::string> heads;
    std::string details;
    bool piped = false;
    for (const ParameterInfo& parameter : op.parameters) {
        if ((parameter.kind == "image" || parameter.kind == "images") && !std::exchange(piped, true))
            continue;
        heads.push_back(with_default(parameter));
        details += fmt::format("  {:<14} {}{}({})\n", parameter.name, parameter.description,
                               parameter.description.empty() ? "" : " ", allowed_values(parameter));
    }
    fmt::print("{}{}\n\n{}\n\n{}", op.name, heads.empty() ? "" : fmt::format("({})", fmt::join(heads, ", ")),
               op.summary, details);
    if (!op.types.empty()) fmt::print("  {:<14} {}\n", "input types", fmt::join(type_names(op), " "));
    if (!op.opencv_name.empty()) fmt::print("  {:<14} {}\n", "in OpenCV", op.opencv_name);
    if (op.results.size() > 1) fmt::print("  {:<14} {}\n", "results", fmt::join(op.results, ", "));
}

}  // namespace

void list_operators(const Options& options) {
    const bool one = !options.operator_name.empty();
    Json list = Json::array();
    std::map<std::string, OperatorInfo> known;
    const auto add = [&](const Operator& op) { known.emplace(op.info().name, op.info()); };
    for (const std::string& file : options.operator_files) add(Operator::from_file(file));
    for (const Operator& op : operators()) add(op);
    if (one && !known.contains(options.operator_name))
        add(Operator::builtin(options.operator_name));  // refuses it
    for (const auto& [name, info] : known) {
        if (one && name != options.operator_name) continue;
        if (options.json) {
            list.push_back(to_json(info));
        } else if (one) {
            describe(info);
        } else {
            fmt::print("{:<20} {}\n", info.name, info.summary);
        }
    }
    if (options.json) print_json(list);
}

}  // namespace cloom::cli
