#include "base/files.hpp"

#include "base/fail.hpp"

#include <array>
#include <cerrno>
#include <random>

namespace cloom {
namespace fs = std::filesystem;
namespace {

void write_all(File file, const fs::path& path, const std::function<void(std::FILE*)>& write) {
    if (!file) fail("cannot write '{}': {}", path.string(), system_reason());
    write(file.get());
    if (std::ferror(file.get()) != 0 || std::fclose(file.release()) != 0) {
        fail("cannot write '{}': {}", path.string(), system_reason());
    }
}

}  // namespace

void CloseFile::operator()(std::FILE* file) const {
    static_cast<void>(std::fclose(file));
}

std::string system_reason() {
    return std::generic_category().message(errno);
}

File open_file(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) fail("cannot read '{}': it is a folder", path.string());
    File file(std::fopen(path.string().c_str(), "rb"));
    if (!file) fail("cannot read '{}': {}", path.string(), system_reason());
    return file;
}

std::string read_file(const fs::path& path, std::size_t limit) {
    const File file = open_file(path);
    std::string content;
    std::array<char, 65536> chunk{};
    while (std::feof(file.get()) == 0) {
        content.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
        if (std::ferror(file.get()) != 0) fail("cannot read '{}': {}", path.string(), system_reason());
        if (content.size() > limit)
            fail("cannot read '{}': it is longer than {} bytes", path.string(), limit);
    }
    return content;
}

void replace_file(const fs::path& path, const std::function<void(std::FILE*)>& write) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        // A pipe or a device is written to, never replaced.
        return write_all(File(std::fopen(path.string().c_str(), "wb")), path, write);
    }
    // Renaming needs leave from the folder alone, so ask the file too.
    if (fs::exists(old) && !File(std::fopen(path.string().c_str(), "r+b"))) {
        fail("cannot write '{}': {}", path.string(), system_reason());
    }
    const fs::path target = fs::exists(old) ? fs::canonical(path) : path;  // a link stays a link
    const fs::path draft = target.parent_path() / fmt::format(".cloom-{:08x}.tmp", std::random_device()());
    try {
        write_all(File(std::fopen(draft.string().c_str(), "wbx")), path, write);
        if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
        fs::rename(draft, target, error);
        if (error) fail("cannot write '{}': {}", path.string(), error.message());
    } catch (...) {
        fs::remove(draft, error);
        throw;
    }
}

}  // namespace cloom
