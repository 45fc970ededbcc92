#pragma once

#include "json.hpp"

#include <filesystem>
#include <set>

namespace cloom::cli {

struct Finding {
    /// "problem", or "note" for what does not stop cloom from using any device.
    std::string level;
    std::string message;
    std::string cure;
    /// A line for the shell that applies the cure, if there is one.
    std::string command = {};
};

/// What the doctor has found so far. Each examination adds its part of the report, and its findings.
struct Checkup {
    double timeout_seconds;
    Json runtime = Json::object();
    Json development = Json::object();
    std::vector<Finding> findings = {};
    /// The PCI vendors of the GPUs that OpenCL lists.
    std::set<unsigned> gpu_vendors = {};
};

/// The loader that opens, its platforms and devices, and a kernel on each device.
void examine_devices(Checkup& checkup);

void list_variables(Checkup& checkup);
/// On Linux: the other loaders, each .icd file, and the drivers that none names.
void examine_drivers(Checkup& checkup);
/// On Linux: GPUs, device nodes, and the headers and link library.
void examine_system(Checkup& checkup);
/// On any other system: what its users should know.
void advise(Checkup& checkup);

/// An absolute path, below `CLOOM_DEBUG_ROOT` if a test has set that.
std::filesystem::path system_path(std::string_view path);

/// The paths in a folder, sorted; none if it cannot be read.
std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder);

/// The files of this name in the folders that hold the system's libraries and the vendors'.
std::vector<std::filesystem::path> find_libraries(std::string_view name);

/// A small file's content; empty if it cannot be read.
std::string content_of(const std::filesystem::path& path);

/// The text as one word for the shell.
std::string for_shell(std::string_view text);

}  // namespace cloom::cli
