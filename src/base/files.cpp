#include "base/files.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <array>
#include <cerrno>
#include <random>

namespace cloom {
namespace fs = std::filesystem;
namespace {

File open_with(const fs::path& path, const char* mode) {
#ifdef _WIN32
    return File(_wfopen(path.c_str(), fs::path(mode).c_str()));
#else
    return File(std::fopen(path.c_str(), mode));
#endif
}

/// MinGW's C library has no mode that refuses an existing file.
#ifdef __MINGW32__
constexpr const char* as_new_file = "wb";
#else
constexpr const char* as_new_file = "wbx";
#endif

/// A file with no name in the folder, and its address. Null if the file system has no such files.
File open_nameless([[maybe_unused]] const fs::path& folder, [[maybe_unused]] fs::path& address) {
#ifdef O_TMPFILE
    const int descriptor = open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    File file(fdopen(descriptor, "wb"));
    if (!file) return nullptr;
    std::error_code error;
    address = fs::canonical("/proc/self", error) / "fd" / std::to_string(fileno(file.get()));
    if (!error) return file;
#endif
    return nullptr;
}

bool give_name([[maybe_unused]] const fs::path& address, [[maybe_unused]] const fs::path& name) {
#ifdef O_TMPFILE
    return linkat(AT_FDCWD, address.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
#else
    return false;
#endif
}

}  // namespace

void CloseFile::operator()(std::FILE* file) const {
    static_cast<void>(std::fclose(file));
}

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
    return _isatty(_fileno(stream)) != 0;
#else
    return isatty(fileno(stream)) != 0;
#endif
}

std::string system_reason() {
    return std::generic_category().message(errno);
}

File open_file(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) fail("cannot read '{}': it is a folder", path.string());
    File file = open_with(path, "rb");
    if (!file) fail("cannot read '{}': {}", path.string(), system_reason());
    return file;
}

std::string read_file(const fs::path& path, std::size_t limit,
                      const std::function<void(std::string_view)>& check_start) {
    const File file = open_file(path);
    const auto check_length = [&](std::uintmax_t bytes) {
        if (bytes > limit) fail("cannot read '{}': it is longer than {} bytes", path.string(), limit);
    };
    std::string content;
    std::error_code unknown;
    if (const std::uintmax_t size = fs::file_size(path, unknown); !unknown) {
        check_length(size);
        content.reserve(static_cast<std::size_t>(size));
    }
    std::array<char, 65536> chunk{};
    for (bool is_first = true; std::feof(file.get()) == 0; is_first = false) {
        content.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
        if (std::ferror(file.get()) != 0) fail("cannot read '{}': {}", path.string(), system_reason());
        check_length(content.size());
        if (is_first && check_start) check_start(content);
    }
    return content;
}

std::vector<std::string> read_lines(const std::filesystem::path& path) {
    constexpr std::size_t longest_file = 1U << 24U;
    const std::string text = read_file(path, longest_file);
    if (text.find('\0') != std::string::npos) fail("'{}' is not UTF-8 text; save it as UTF-8", path.string());
    return lines_of(text);
}

std::string start_of_file(const fs::path& path) {
    std::error_code absent;
    const File file = fs::is_regular_file(path, absent) ? open_with(path, "rb") : nullptr;
    std::string start(256, '\0');
    start.resize(file ? std::fread(start.data(), 1, start.size(), file.get()) : 0);
    return start;
}

Draft::Draft(fs::path path) : path_(std::move(path)), address_(path_) {
    std::error_code error;
    const fs::file_status old = fs::status(path_, error);
    if (!fs::exists(old) || fs::is_regular_file(old)) {
        // Renaming needs leave from the folder alone, so ask the file too.
        if (fs::exists(old) && !open_with(path_, "r+b")) cannot_write(system_reason());
        target_ = fs::exists(old) ? fs::canonical(path_) : path_;  // a link stays a link
        hidden_name_ = target_.parent_path() / fmt::format(".cloom-{:08x}.tmp", std::random_device()());
        file_ = open_nameless(target_.parent_path(), address_);
        if (!file_) address_ = hidden_name_;
    }
    if (!file_) file_ = open_with(address_, target_.empty() ? "wb" : as_new_file);
    if (!file_) cannot_write(system_reason());
    if (!target_.empty() && fs::exists(old)) fs::permissions(address_, old.permissions(), error);
}

Draft::~Draft() {
    file_.reset();
    std::error_code gone;
    fs::remove(hidden_name_, gone);
}

void Draft::cannot_write(const std::string& reason) const {
    fail("cannot write '{}': {}", path_.string(), reason);
}

void Draft::flush() const {
    if (std::fflush(file()) != 0 || std::ferror(file()) != 0) cannot_write(system_reason());
}

void Draft::commit() {
    flush();
    if (!target_.empty() && address_ != hidden_name_) {
        if (give_name(address_, target_)) return;
        if (!give_name(address_, hidden_name_)) cannot_write(system_reason());
    }
    if (std::fclose(file_.release()) != 0) cannot_write(system_reason());
    std::error_code error;
    if (!target_.empty()) fs::rename(hidden_name_, target_, error);
    if (error) cannot_write(error.message());
}

void write_bytes(std::FILE* file, std::string_view bytes) {
    static_cast<void>(std::fwrite(bytes.data(), 1, bytes.size(), file));
}

void replace_file(const fs::path& path, const std::function<void(std::FILE*)>& write) {
    Draft draft(path);
    write(draft.file());
    draft.commit();
}

}  // namespace cloom
