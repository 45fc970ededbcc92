#include "api/operators/surroundings.hpp"
#include "api/pipeline/program.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "detail/batcher.hpp"
#include "detail/pipelines.hpp"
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

    /// Gives the step these images, after the one from the left.
    void add_images(const pipeline::Step* step, std::vector<Image> images) {
        gathering_ = step;
        gathered_ = std::move(images);
    }

    /// If there is an `end`, the output is what that step would get from the left.
    Pipeline::Results run(const pipeline::Step* end = nullptr) {
        const exec::PipelineOperators own(program_.operators);
        for (const pipeline::Statement& statement : program_.statements) {
            if (statement.numbers) {
                numbers_.insert_or_assign(statement.targets[0].text, value_of(*statement.numbers));
                continue;
            }
            const auto last = std::ranges::find_if(statement.steps,
                                                   [&](const pipeline::Step& step) { return &step == end; });
            results_.outputs = run(statement, {statement.steps.begin(), last});
            if (last != statement.steps.end()) break;
            check_targets(program_, statement, results_.outputs.size());
            for (std::size_t i = 0; i < statement.targets.size(); ++i) {
                numbers_.erase(statement.targets[i].text);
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
        if (const auto own = images_.find(std::string(pipeline::main_input));
            own != images_.end() && own->second.device() != image.device())
            refuse("each frame needs the last one's result as `previous`, so they must all be on one device");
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

    Value value_of(const pipeline::Formula& formula) const {
        return work_out(formula, program_.text, [&](const pipeline::Formula::Instruction& part) -> Value {
            if (const auto known = numbers_.find(part.name); known != numbers_.end()) return known->second;
            const std::size_t dot = part.name.find('.');
            if (dot == std::string::npos)
                return parse_number(part.name).value_or(static_cast<double>(results_.frame));
            const Shape shape = image_called(part.name.substr(0, dot), part.offset).shape();
            return static_cast<double>(part.name.ends_with(".width")    ? shape.width
                                       : part.name.ends_with(".height") ? shape.height
                                                                        : shape.channels);
        });
    }

    Value value_of(const pipeline::WrittenArgument& written, const Image* beside) const {
        if (!written.formula.instructions.empty())
            return written.is_whole ? pipeline::rounded_down(value_of(written.formula))
                                    : value_of(written.formula);
        if (!written.is_word) return written.value;
        const auto& name = std::get<std::string>(written.value);
        if (name == pipeline::frame_number && !images_.contains(name))
            return static_cast<double>(results_.frame);
        return image_called(name, written.offset, beside);
    }

    std::vector<Image> run(const pipeline::Statement& statement,
                           std::span<const pipeline::Step> steps) const {
        std::vector<Image> current;
        for (const pipeline::Name& source : statement.sources)
            current.push_back(image_called(source.text, source.offset));
        const auto through_steps = [&] {
            run(steps, 1, current);
            return std::move(current);
        };
        if (!statement.cache || steps.size() < statement.steps.size() || gathering_ != nullptr)
            return through_steps();
        return statement.cache->call(current.front(), steps.size(), std::cref(through_steps));
    }

    /// The steps run `times` in all.
    void run(std::span<const pipeline::Step> steps, std::int64_t times, std::vector<Image>& current) const {
        for (const pipeline::Step& step : steps) {
            if (current.size() > 1)
                pipeline::refuse_at(
                    program_.text, step.term.name.offset,
                    fmt::format("the network has {} outputs; name them first, as in 'a, b = infer(...)'",
                                current.size()));
            step.op ? apply(step, current) : iterate(step, times, current);
        }
    }

    void iterate(const pipeline::Step& loop, std::int64_t times, std::vector<Image>& current) const {
        const std::int64_t turns = turns_of(program_, loop, value_of(loop.term.arguments.front(), nullptr));
        if (times * turns * std::ssize(loop.body) > pipeline::most_steps)
            pipeline::refuse_at(program_.text, loop.term.name.offset,
                                fmt::format("a loop may come to {} steps", pipeline::most_steps));
        for (std::int64_t turn = 0; turn < turns; ++turn) run(loop.body, times * turns, current);
    }

    void apply(const pipeline::Step& step, std::vector<Image>& current) const {
        std::vector<Argument> arguments;
        arguments.reserve(step.parameters.size() + 1);
        if (!step.piped.empty()) arguments.push_back({step.piped, current.front()});
        if (&step == gathering_) {
            for (const Image& image : gathered_) arguments.push_back({step.piped, image});
        }
        for (std::size_t i = 0; i < step.parameters.size(); ++i)
            arguments.push_back({step.parameters[i], value_of(step.term.arguments[i],
                                                              current.empty() ? nullptr : current.data())});
        pointing_at(program_, step, [&] { current = step.op->apply(arguments); });
    }

    const pipeline::Program& program_;
    Images images_;
    std::map<std::string, Value> numbers_;
    const Pipeline::Results* before_;
    Pipeline::Results results_;
    const pipeline::Step* gathering_ = nullptr;
    std::vector<Image> gathered_;
};

/// The first step that takes several images and is given only the one from the left; null if there is none.
const pipeline::Step* gathering_step(const pipeline::Program& program) {
    for (const pipeline::Statement& statement : program.statements) {
        for (const pipeline::Step& step : statement.steps) {
            if (step.op && exec::Handles::definition(*step.op).takes_several() &&
                std::ranges::count(step.parameters, step.piped) == 0)
                return &step;
        }
    }
    return nullptr;
}

std::string first_list_step(const std::vector<pipeline::Step>& steps) {
    for (const pipeline::Step& step : steps) {
        if (step.op && exec::Handles::definition(*step.op).takes_lists) return step.term.name.text;
        if (std::string name = first_list_step(step.body); !name.empty()) return name;
    }
    return {};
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
        return statement.numbers || (statement.steps.empty() && statement.sources.size() == 1 &&
                                     statement.sources[0].text == pipeline::main_input);
    });
}

std::string Pipeline::first_eager_step() const {
    for (const pipeline::Statement& statement : program_->statements) {
        if (std::string name = first_list_step(statement.steps); !name.empty()) return name;
    }
    return {};
}

/// Only a network takes inputs by names of its own.
bool detail::runs_in_batches(const Pipeline& pipeline) {
    return std::ranges::any_of(
        pipeline::Program::of(pipeline).statements, [](const pipeline::Statement& each) {
            return std::ranges::any_of(each.steps, [](const pipeline::Step& step) {
                return step.op && exec::Handles::definition(*step.op).takes_further_inputs;
            });
        });
}

bool detail::takes_all_inputs(const Pipeline& pipeline) {
    return gathering_step(pipeline::Program::of(pipeline)) != nullptr;
}

Pipeline::Results detail::apply_to_all(const Pipeline& pipeline, const std::vector<Image>& images,
                                       const std::vector<std::string>& names, Images inputs) {
    const pipeline::Program& program = pipeline::Program::of(pipeline);
    const pipeline::Step* step = gathering_step(program);
    const auto pass_for = [&](const Image& image) {
        inputs.insert_or_assign(std::string(pipeline::main_input), image);
        return Pass(program, inputs, nullptr);
    };
    std::vector<Image> others;
    for (const Image& image : std::span(images).subspan(1))
        others.push_back(pass_for(image).run(step).outputs.front());
    Pass pass = pass_for(images.front());
    pass.add_images(step, std::move(others));
    const exec::ImageNames current(names);
    return pass.run();
}

}  // namespace cloom
