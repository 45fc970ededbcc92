#include "commands.hpp"

#include <cloom/error.hpp>

#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

namespace cloom::cli {
namespace {

namespace fs = std::filesystem;

/// Of the paths, not of open files: many editors save by putting a new file in the old one's place.
auto stamps_of(const std::vector<std::string>& files) {
    std::vector<std::pair<fs::file_time_type, std::uintmax_t>> stamps;
    stamps.reserve(files.size());
    std::error_code missing;
    for (const std::string& file : files)
        stamps.emplace_back(fs::last_write_time(file, missing), fs::file_size(file, missing));
    return stamps;
}

}  // namespace

void watch(Action action, const Options& options) {
    std::vector<std::string> files = options.operator_files;
    if (!options.pipeline_file.empty()) files.push_back(options.pipeline_file);
    if (files.empty()) throw UsageError("--watch needs a file to watch; give --op FILE or -f FILE");
    for (auto seen = stamps_of(files);;) {
        std::string_view outcome = "done";
        try {
            traced(action, options);
        } catch (const Error& error) {
            fmt::print(stderr, "cloom: {}\n", error.what());
            outcome = "failed";
        }
        static_cast<void>(std::fflush(stdout));
        fmt::print(stderr, "cloom: {}; watching {}\n", outcome, fmt::join(files, ", "));
        // A save takes several writes, so wait until the files have changed and then stay as they are.
        const auto used = seen;
        for (bool is_settled = false; !is_settled;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            const auto before = std::exchange(seen, stamps_of(files));
            is_settled = seen == before && seen != used;
        }
    }
}

}  // namespace cloom::cli
