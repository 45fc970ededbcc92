#pragma once

#include <cloom/operator.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cloom {

namespace pipeline {
struct Program;
}

/// What a pipeline may name besides `in` and the built-in operators.
struct PipelineOptions {
    /// Inputs besides "in" that start a chain. One that is only an argument need not be listed.
    std::vector<std::string> inputs = {};
    /// Operators of the user's own. One hides a built-in of the same name.
    std::vector<Operator> operators = {};
};

/// Parsed pipeline text, such as "gray | gaussian_blur(5) | sobel_magnitude".
class CLOOM_API Pipeline {
public:
    /// The lazy images that one run of the text gives.
    struct Results {
        /// What the last chain gives: one image, unless its last step has several results.
        std::vector<Image> outputs;
        /// Every result that the text names.
        std::map<std::string, Image> named;
        /// What `frame` stood for.
        std::int64_t frame = 0;
    };

    /// Parses the text. Throws `UsageError`, with the line and a caret, for a mistake that shows without the
    /// inputs.
    explicit Pipeline(std::string_view text, const PipelineOptions& options = {});

    /// The same for text in a file.
    static Pipeline from_file(const std::filesystem::path& path, const PipelineOptions& options = {});

    /// The lazy output of a pipeline that has one input and one output.
    Image operator()(const Image& input) const;

    /// The lazy results for inputs given by name. The main input is called "in".
    Results apply(const std::map<std::string, Image>& inputs) const;
    /// The same for the frame of a video that follows the one which gave `before`: `frame` is one more, and
    /// `previous` is its output. An empty `before` starts the video.
    Results apply(const std::map<std::string, Image>& inputs, const Results& before) const;
    /// Builds the kernels for inputs like these, so that no later call waits for a compiler. It runs the
    /// pipeline for two frames, since some drivers finish a build only at its first launch, and drops the
    /// results.
    void warm(const std::map<std::string, Image>& inputs, const EvaluateOptions& options = {}) const;
    /// Whether the text does nothing but pass `in` on.
    bool is_copy() const;
    /// The name of the first step that works on whole pictures and lists, as those of `cloom::vision` do;
    /// empty if there is none. Such a step is lazy too, but computing a list waits for the device.
    std::string first_eager_step() const;

private:
    friend struct pipeline::Program;
    std::shared_ptr<const pipeline::Program> program_;
};

}  // namespace cloom
