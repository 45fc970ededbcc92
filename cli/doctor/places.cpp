// Where a Linux system keeps things.
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "doctor/checkup.hpp"

#include <cloom/error.hpp>

#include <algorithm>

namespace cloom::cli {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> library_folders() {
    std::vector<fs::path> folders;
    for (const std::string& folder : split(environment("LD_LIBRARY_PATH"), ':')) folders.emplace_back(folder);
    for (const fs::path& list : paths_in(system_path("/etc/ld.so.conf.d"))) {
        for (const std::string& line : split(content_of(list), '\n')) {
            if (line.starts_with('/')) folders.push_back(system_path(line));
        }
    }
    for (const char* folder : {"/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/cuda/lib64",
                               "/opt/rocm/lib", "/opt/intel/oneapi/compiler/latest/lib"})
        folders.push_back(system_path(folder));
    return folders;
}

}  // namespace

fs::path system_path(std::string_view path) {
    return fmt::format("{}{}", environment("CLOOM_DEBUG_ROOT"), path);
}

std::vector<fs::path> paths_in(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> paths;
    for (fs::directory_iterator file(folder, error); file != fs::directory_iterator(); file.increment(error))
        paths.push_back(file->path());
    std::ranges::sort(paths);
    return paths;
}

std::vector<fs::path> find_libraries(std::string_view name) {
    std::vector<fs::path> found;
    std::error_code error;
    for (const fs::path& folder : library_folders()) {
        const auto is_same = [&](const fs::path& other) {
            return fs::equivalent(other, folder / name, error);
        };
        if (fs::exists(folder / name, error) && std::ranges::none_of(found, is_same))
            found.push_back(folder / name);
    }
    return found;
}

std::string content_of(const fs::path& path) try { return read_file(path, 65536); } catch (const Error&) {
    return {};
}

std::string for_shell(std::string_view text) {
    const auto is_plain = [](char c) { return is_word_part(c) || c == '/' || c == '.' || c == '-'; };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

}  // namespace cloom::cli
