#include "backend/opencl/programs/disk_cache.hpp"

#include "backend/opencl/conventions.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace cloom::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_entry = std::size_t{64} << 20U;
constexpr std::uintmax_t most_bytes = std::uintmax_t{256} << 20U;

fs::path folder() {
    if (debug_switch("no_cache")) return {};
    if (fs::path chosen = environment_path("CLOOM_CACHE_DIR"); !chosen.empty()) return chosen;
    const fs::path caches = folder_for_caches();
    return caches.empty() ? caches : caches / "cloom";
}

std::string digest(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

fs::path path_for(std::string_view key) {
    return folder() / (digest(key) + ".program");
}

/// Removes the entries used longest ago, past the bound. Other processes may be doing the same.
void prune() {
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code error;
    for (fs::directory_iterator file(folder(), error); file != fs::directory_iterator();
         file.increment(error)) {
        // The folder may be one that holds a user's files too.
        const fs::path& path = file->path();
        if (path.extension() != ".program" || path.stem().native().size() != digest("").size()) continue;
        const std::uintmax_t size = fs::file_size(path, error);
        if (!error) entries.emplace_back(fs::last_write_time(path, error), size, path);
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t total = 0;
    for (const auto& [time, size, path] : entries) {
        total += size;
        if (total > most_bytes) fs::remove(path, error);
    }
}

}  // namespace

bool disk_cache_is_on() {
    return !folder().empty();
}

// A file is the whole key, a digest of the content, and the content. A damaged binary can crash a driver.
std::optional<std::string> load_cached(std::string_view key) {
    try {
        const std::string file = read_file(path_for(key), largest_entry);
        const std::size_t start = key.size() + digest("").size();
        if (file.size() < start) return std::nullopt;
        std::string content = file.substr(start);
        if (!file.starts_with(std::string(key) + digest(content))) return std::nullopt;
        std::error_code read_only;
        fs::last_write_time(path_for(key), fs::file_time_type::clock::now(), read_only);
        return content;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void store_cached(std::string_view key, std::string_view content) {
    std::error_code error;
    fs::create_directories(folder(), error);
    try {
        const std::string file = fmt::format("{}{}{}", key, digest(content), content);
        replace_file(path_for(key), [&](std::FILE* out) { write_bytes(out, file); });
    } catch (const std::runtime_error&) {
        // Also when another process removed the old entry while this one replaced it.
        return;
    }
    prune();
}

}  // namespace cloom::runtime
