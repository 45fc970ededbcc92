#pragma once

#include <cloom/io.hpp>

#include <string>
#include <vector>

namespace cloom::cli {

/// The command line. Each command reads the part that it offers.
struct Options {
    /// The pipeline, unless `pipeline_file` gives it, and then the inputs.
    std::vector<std::string> operands;
    std::string pipeline_file;
    std::vector<std::string> operator_files;
    std::vector<std::string> named_inputs;
    std::vector<std::string> outputs;
    std::string device;
    std::string operator_name;
    std::string trace_file;
    std::string labels_file;
    /// Of the files in a folder, or of the frames on a pipe.
    std::string format;
    /// What a raw stream cannot say for itself, or what overrules a video's own words.
    std::string raw, size, rate, matrix, range;
    std::string codec;
    LoadOptions loading;
    int quality = 0;
    int repeats = 30;
    int side = 3072;
    bool reset = false;
    double timeout_seconds = 30;
    bool recursive = false;
    bool overwrite = false;
    bool skip_existing = false;
    bool check = false;
    bool watch = false;
    bool no_fuse = false;
    bool json = false;
    bool jsonl = false;
    bool native = false;
    bool no_audio = false;
    bool keep_metadata = false;
    bool verbose = false;
    bool source = false;
};

using Action = void (*)(const Options&);

/// Does the action, and writes its trace if one is asked for.
void traced(Action action, const Options& options);

/// Does the action now, and again whenever an operator file or the pipeline file is saved.
[[noreturn]] void watch(Action action, const Options& options);

void run(const Options& options);
void explain(const Options& options);
void warm(const Options& options);
void bench(const Options& options);
void describe_files(const Options& options);
void list_operators(const Options& options);
void list_devices(const Options& options);
void tune(const Options& options);
void doctor(const Options& options);

}  // namespace cloom::cli
