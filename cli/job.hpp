#pragma once

#include "commands.hpp"
#include "labels.hpp"

#include <cloom/cloom.hpp>

#include <map>
#include <optional>

namespace cloom::cli {

/// A pipeline with its named inputs on the device: what `run`, `explain` and `bench` start from.
struct Job {
    Pipeline pipeline;
    std::map<std::string, Image> inputs;
    EvaluateOptions evaluation;
    enum class Printing { text, json, json_lines } printing = Printing::text;
    std::optional<Labels> labels = {};
    /// For a pipeline that takes all the inputs: those after `in`, and the files of them all.
    std::vector<Image> others = {};
    std::vector<std::string> files = {};
    /// With `--device all`, those that share the files or the frames, and the named inputs on each.
    std::vector<Device> devices = {};
    std::vector<std::map<std::string, Image>> inputs_on_devices = {};

    void load_others(const std::string& first, std::span<const std::string> rest, const LoadOptions& loading);
    Pipeline::Results apply(const std::map<std::string, Image>& images) const;
    std::map<std::string, Image> inputs_with(const Image& main) const;
};

/// Finds mistakes in the pipeline before it opens a device or an image.
Job prepare_job(const Options& options);
/// The operands after the pipeline.
std::vector<std::string> inputs_in(const Options& options);
void select_device(const Options& options);

struct Assignment {
    std::string name;
    std::string file;
};

/// Splits "NAME=FILE", if what stands before the sign can be a name.
std::optional<Assignment> split_assignment(const std::string& text);

}  // namespace cloom::cli
