#include "api/operators/surroundings.hpp"
#include "api/pipeline/program.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/node.hpp"

#include <algorithm>

namespace cloom {
namespace {

using Images = std::map<std::string, Image>;

/// One pass through the text, for one frame.
class Pass {
public:
    Pass(const pipeline::Program& program, Images inputs, const Pipeline::Results* before)
        : program_(program), images_(std::move(inputs)), before_(before) {
        if (before != nullptr) results_.frame = before->frame + 1;
    }

    Pipeline::Results run() {
        const exec::PipelineOperators own(program_.operators);
        for (const pipeline::Statement& statement : program_.statements) {
            results_.outputs = run(statement);
            check_targets(program_, statement, results_.outputs.size());
            for (std::size_t i = 0; i < statement.targets.size(); ++i) {
                images_.insert_or_assign(statement.targets[i].text, results_.outputs[i]);
                results_.named.insert_or_assign(statement.targets[i].text, results_.outputs[i]);
            }
        }
        return std::move(results_);
    }

private:
    /// It is computed now, or each frame's graph would hold all the frames before it.
    Image carried(const std::string& name) const {
        const auto named = before_->named.find(name);
        Image image = named != before_->named.end() ? named->second : before_->outputs.at(0);
        evaluate({image}, {.wait = false});
        return image;
    }

    /// `beside` is the image that the reader of the name gets from the left, if any.
    Image image_called(const std::string& name, std::size_t offset, const Image* beside = nullptr) const {
        const bool is_previous = name == pipeline::previous_result && !results_.named.contains(name);
        if (is_previous && before_ != nullptr) return carried(name);
        if (const auto found = images_.find(name); found != images_.end()) return found->second;
        if (is_previous)
            return beside != nullptr ? *beside : image_called(std::string(pipeline::main_input), offset);
        std::vector<std::string> known;
        for (const auto& image : images_) known.push_back(image.first);
        pipeline::refuse_at(
            program_.text, offset,
            fmt::format("the pipeline reads '{}', but no input or earlier result has that name{}", name,
                        suggestion(name, known)));
    }

    Value value_of(const pipeline::WrittenArgument& written, const Image* beside) const {
        if (!written.is_word) return written.value;
        const auto& name = std::get<std::string>(written.value);
        if (name == pipeline::frame_number && !images_.contains(name))
            return static_cast<double>(results_.frame);
        return image_called(name, written.offset, beside);
    }

    std::vector<Image> run(const pipeline::Statement& statement) const {
        std::vector<Image> current;
        if (!statement.source.text.empty())
            current.push_back(image_called(statement.source.text, statement.source.offset));
        for (const pipeline::Step& step : statement.steps) {
            if (current.size() > 1)
                pipeline::refuse_at(
                    program_.text, step.term.name.offset,
                    fmt::format("the network has {} outputs; name them first, as in 'a, b = infer(...)'",
                                current.size()));
            std::vector<Argument> arguments;
            arguments.reserve(step.parameters.size() + 1);
            if (!step.piped.empty()) arguments.push_back({step.piped, current.front()});
            for (std::size_t i = 0; i < step.parameters.size(); ++i)
                arguments.push_back(
                    {step.parameters[i],
                     value_of(step.term.arguments[i], current.empty() ? nullptr : current.data())});
            pointing_at(program_, step, [&] { current = step.op.apply(arguments); });
        }
        return current;
    }

    const pipeline::Program& program_;
    Images images_;
    const Pipeline::Results* before_;
    Pipeline::Results results_;
};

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
    return Pass(*program_, inputs, nullptr).run();
}

Pipeline::Results Pipeline::apply(const Images& inputs, const Results& before) const {
    if (before.outputs.empty()) return apply(inputs);
    return Pass(*program_, inputs, &before).run();
}

void Pipeline::warm(const Images& inputs, const EvaluateOptions& options) const {
    const Results first = apply(inputs);
    evaluate(first.outputs, options);
    evaluate(apply(inputs, first).outputs, options);
}

bool Pipeline::is_copy() const {
    return std::ranges::all_of(program_->statements, [](const pipeline::Statement& statement) {
        return statement.steps.empty() && statement.source.text == pipeline::main_input;
    });
}

std::string Pipeline::first_eager_step() const {
    for (const pipeline::Statement& statement : program_->statements) {
        for (const pipeline::Step& step : statement.steps) {
            const opdef::Definition& definition = exec::Handles::definition(step.op);
            if (definition.takes_lists) return definition.name;
        }
    }
    return {};
}

}  // namespace cloom
