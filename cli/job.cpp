#include "job.hpp"

#include "detail/devices.hpp"
#include "detail/pipelines.hpp"

#include <cloom/io.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cloom::cli {

std::optional<Assignment> split_assignment(const std::string& text) {
    const std::size_t sign = text.find('=');
    const std::string name = text.substr(0, sign);
    const auto is_word_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (sign == std::string::npos || name.empty() || (name[0] >= '0' && name[0] <= '9') ||
        !std::ranges::all_of(name, is_word_part))
        return std::nullopt;
    return Assignment{name, text.substr(sign + 1)};
}

void select_device(const Options& options) {
    if (!options.device.empty()) set_default_device(Device(options.device));
}

std::map<std::string, Image> Job::inputs_with(const Image& main) const {
    const auto place = std::ranges::find(devices, main.device());
    std::map<std::string, Image> all =
        place == devices.end() ? inputs : inputs_on_devices[place - devices.begin()];
    all.insert_or_assign("in", main);
    return all;
}

void Job::load_others(const std::string& first, std::span<const std::string> rest,
                      const LoadOptions& loading) {
    files = {first};
    files.insert(files.end(), rest.begin(), rest.end());
    for (const std::string& file : rest) others.push_back(load(file, loading));
}

Pipeline::Results Job::apply(const std::map<std::string, Image>& images) const {
    if (others.empty()) return pipeline.apply(images);
    std::vector<Image> all{images.at("in")};
    all.insert(all.end(), others.begin(), others.end());
    return detail::apply_to_all(pipeline, all, files, images);
}

std::vector<std::string> inputs_in(const Options& options) {
    if (!options.pipeline_file.empty()) return options.operands;
    if (options.operands.empty()) throw UsageError("the pipeline is missing; give its text, or -f FILE");
    return {options.operands.begin() + 1, options.operands.end()};
}

Job prepare_job(const Options& options) {
    const bool has_input = !inputs_in(options).empty();
    std::map<std::string, std::string> files;
    PipelineOptions parsing;
    for (const std::string& text : options.named_inputs) {
        const auto input = split_assignment(text);
        if (!input) throw UsageError(fmt::format("--with takes NAME=FILE, but got '{}'", text));
        if (!files.emplace(input->name, input->file).second || (has_input && input->name == "in"))
            throw UsageError(fmt::format("two inputs are called '{}'", input->name));
        parsing.inputs.push_back(input->name);
    }
    for (const std::string& file : options.operator_files)
        parsing.operators.push_back(Operator::from_file(file));
    Job job{!options.pipeline_file.empty() ? Pipeline::from_file(options.pipeline_file, parsing)
                                           : Pipeline(options.operands.front(), parsing),
            {},
            {.fuse = !options.no_fuse, .check = options.check},
            options.jsonl  ? Job::Printing::json_lines
            : options.json ? Job::Printing::json
                           : Job::Printing::text};
    if (!options.labels_file.empty()) job.labels.emplace(options.labels_file);
    select_device(options);
    for (const auto& [name, file] : files) job.inputs.emplace(name, load(file, options.loading));
    job.devices = detail::devices_to_share_work(options.device);
    for (const Device& device : job.devices) {
        for (auto& [name, image] : job.inputs_on_devices.emplace_back(job.inputs)) image = image.to(device);
    }
    return job;
}

}  // namespace cloom::cli
