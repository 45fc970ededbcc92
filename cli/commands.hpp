#pragma once

#include <string>
#include <vector>

namespace cloom::cli {

/// The command line. Each command reads the part that it offers.
struct Options {
    /// The pipeline, unless `pipeline_file` gives it, and then the inputs.
    std::vector<std::string> operands;
    std::string pipeline_file;
    std::vector<std::string> named_inputs;
    std::vector<std::string> outputs;
    std::string device;
    std::string operator_name;
    int repeats = 30;
    bool no_fuse = false;
    bool json = false;
    bool source = false;
};

void run(const Options& options);
void explain(const Options& options);
void bench(const Options& options);
void list_operators(const Options& options);
void list_devices(const Options& options);

}  // namespace cloom::cli
