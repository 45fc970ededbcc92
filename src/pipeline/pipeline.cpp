#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "pipeline/program.hpp"

namespace cloom {
namespace {

using Images = std::map<std::string, Image>;

const Image& image_called(const pipeline::Program& program, const Images& images, const std::string& name,
                          std::size_t offset) {
    const auto found = images.find(name);
    if (found != images.end()) return found->second;
    std::vector<std::string> known;
    for (const auto& image : images) known.push_back(image.first);
    pipeline::refuse_at(program.text, offset,
                        fmt::format("the pipeline reads '{}', but no input or earlier result has that name{}",
                                    name, suggestion(name, known)));
}

std::vector<Image> run(const pipeline::Program& program, const pipeline::Statement& statement,
                       const Images& images) {
    std::vector<Image> current;
    if (!statement.source.text.empty())
        current.push_back(image_called(program, images, statement.source.text, statement.source.offset));
    for (const pipeline::Step& step : statement.steps) {
        std::vector<Argument> arguments;
        if (!step.piped.empty()) arguments.push_back({step.piped, current.front()});
        for (std::size_t i = 0; i < step.parameters.size(); ++i) {
            const pipeline::WrittenArgument& written = step.term.arguments[i];
            arguments.push_back(
                {step.parameters[i],
                 written.is_word
                     ? image_called(program, images, std::get<std::string>(written.value), written.offset)
                     : written.value});
        }
        pointing_at(program, step, [&] { current = step.op.apply(arguments); });
    }
    return current;
}

}  // namespace

Pipeline::Pipeline(std::string_view text, const PipelineOptions& options)
    : program_(std::make_shared<const pipeline::Program>(pipeline::compile(text, options))) {}

Pipeline Pipeline::from_file(const std::filesystem::path& path, const PipelineOptions& options) {
    return Pipeline(read_file(path, pipeline::longest_text), options);
}

Image Pipeline::operator()(const Image& input) const {
    const Results results = apply({{std::string(pipeline::main_input), input}});
    if (results.outputs.size() != 1)
        refuse("the pipeline has {} outputs; call apply to get them all", results.outputs.size());
    return results.outputs.front();
}

Pipeline::Results Pipeline::apply(const Images& inputs) const {
    Images images = inputs;
    Results results;
    for (const pipeline::Statement& statement : program_->statements) {
        results.outputs = run(*program_, statement, images);
        check_targets(*program_, statement, results.outputs.size());
        for (std::size_t i = 0; i < statement.targets.size(); ++i) {
            images.insert_or_assign(statement.targets[i].text, results.outputs[i]);
            results.named.insert_or_assign(statement.targets[i].text, results.outputs[i]);
        }
    }
    return results;
}

}  // namespace cloom
