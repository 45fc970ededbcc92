#include "model_info.hpp"

#include "base/text.hpp"

#include <cloom/network.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cloom::cli {
namespace {

/// An open length is its name, or null.
Json values_as_json(const std::vector<nn::ValueInfo>& values) {
    Json all = Json::array();
    for (const nn::ValueInfo& value : values) {
        Json shape = value.dims ? Json::array() : Json();
        for (std::size_t i = 0; i < value.dim_names.size(); ++i)
            shape.push_back((*value.dims)[i] >= 0        ? Json((*value.dims)[i])
                            : value.dim_names[i].empty() ? Json()
                                                         : Json(value.dim_names[i]));
        all.push_back({{"name", value.name}, {"type", value.type}, {"shape", shape}});
    }
    return all;
}

void print_layers(std::string_view title, const std::map<std::string, int>& layers) {
    std::vector<std::string> counted;
    for (const auto& [name, count] : layers) counted.push_back(fmt::format("{} {}", count, name));
    if (!layers.empty()) fmt::print("  {}: {}\n", title, fmt::join(counted, ", "));
}

}  // namespace

bool names_model(const std::string& file) {
    return lower_case(file).ends_with(".onnx");
}

Json model_as_json(const std::string& file) {
    const nn::ModelInfo info = nn::model_info(file);
    return {{"file", file},
            {"format", "ONNX"},
            {"opset", info.opset},
            {"inputs", values_as_json(info.inputs)},
            {"outputs", values_as_json(info.outputs)},
            {"layers", info.layers},
            {"unsupported", info.unsupported}};
}

void print_model(const std::string& file) {
    const nn::ModelInfo info = nn::model_info(file);
    fmt::print("{}: ONNX, opset {}\n", file, info.opset);
    for (const nn::ValueInfo& input : info.inputs)
        fmt::print("  input {}: {}\n", input.name, nn::describe(input));
    for (const nn::ValueInfo& output : info.outputs)
        fmt::print("  output {}: {}\n", output.name, nn::describe(output));
    print_layers("layers", info.layers);
    print_layers("unsupported", info.unsupported);
}

}  // namespace cloom::cli
