#pragma once

#include <cloom/nn.hpp>

#include <filesystem>
#include <map>

namespace cloom::nn {

/// An input or an output of a model.
struct ValueInfo {
    std::string name;
    /// As pipelines spell it, such as "f32"; ONNX's own word for a type that cloom lacks.
    std::string type;
    /// The length of each axis, or -1 where the model leaves it open. Nothing if it leaves their number open
    /// too.
    std::optional<std::vector<std::int64_t>> dims;
    /// For each axis, the model's name for its open length, such as "batch"; else it is empty.
    std::vector<std::string> dim_names;
};

/// The type and the shape in words, such as "f32 of shape (batch, 3, 224, 224)".
CLOOM_API std::string describe(const ValueInfo& value);

/// What an ONNX file holds.
struct ModelInfo {
    int opset = 0;
    std::vector<ValueInfo> inputs;
    std::vector<ValueInfo> outputs;
    /// How many layers it has of each of ONNX's operators, and how many of those that cloom lacks.
    std::map<std::string, int> layers;
    std::map<std::string, int> unsupported;
};

/// Describes an ONNX file. It needs no device, and reads no external weights.
CLOOM_API ModelInfo model_info(const std::filesystem::path& path);

/// The names of the ONNX operators that cloom runs.
CLOOM_API std::vector<std::string> supported_layers();

/// How a model is run.
struct NetworkOptions {
    /// f16 stores the weights and the layers' results of an f32 model in half the memory. Inputs and outputs
    /// stay f32.
    Precision precision = Precision::f32;
    /// Your own element-wise operators. Each serves the layers that have its name, whatever its case.
    std::vector<Operator> operators = {};
};

/// An ONNX model. Calling it is lazy, like calling an operator. Copies share its weights, and any thread may
/// use them.
class CLOOM_API Network {
public:
    /// Reads the model. Throws if the file is damaged, or names all the layers that cloom lacks.
    explicit Network(const std::filesystem::path& path, const NetworkOptions& options = {});

    /// Its inputs, its outputs and its layers.
    const ModelInfo& info() const;

    /// The output of a model that has one input and one output.
    Image operator()(const Image& input) const;

    /// The outputs in the model's order. Its first inputs are `in_order`, and the others come by name.
    std::vector<Image> apply(const std::vector<Image>& in_order,
                             const std::map<std::string, Image>& by_name = {}) const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace cloom::nn
