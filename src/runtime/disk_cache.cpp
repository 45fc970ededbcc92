#include "runtime/disk_cache.hpp"

#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"

namespace cloom::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_entry = std::size_t{64} << 20U;

fs::path folder() {
    if (debug_switch("no_cache")) return {};
    if (const auto chosen = environment("CLOOM_CACHE_DIR"); !chosen.empty()) return chosen;
    if (const auto caches = environment("XDG_CACHE_HOME"); !caches.empty()) return fs::path(caches) / "cloom";
    if (const auto home = environment("HOME"); !home.empty()) return fs::path(home) / ".cache" / "cloom";
    return {};
}

std::string digest(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

fs::path path_for(std::string_view key) {
    return folder() / (digest(key) + ".program");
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
        replace_file(path_for(key), [&](std::FILE* out) {
            static_cast<void>(std::fwrite(file.data(), 1, file.size(), out));
        });
    } catch (const Error&) {
        return;
    }
}

}  // namespace cloom::runtime
