#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace cloom {

struct CloseFile {
    void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Opens a file to read. Throws `Error` with the path and the system's reason.
File open_file(const std::filesystem::path& path);

/// The whole content. Throws for a file longer than `limit` bytes, without reading on.
/// `check_start` sees the first 64 KiB before any more is read.
std::string read_file(const std::filesystem::path& path, std::size_t limit,
                      const std::function<void(std::string_view)>& check_start = {});

/// The lines of a file of UTF-8 text, such as a list of names, as `lines_of` gives them.
std::vector<std::string> read_lines(const std::filesystem::path& path);

/// Enough of a file to tell its format; empty if it cannot be read, or is a pipe, whose bytes would then be
/// gone.
std::string start_of_file(const std::filesystem::path& path);

/// A new file, which takes the place of `path` only once it is whole. Where the system allows, it has no name
/// until then, so that not even a kill leaves it behind. A pipe or a device is written to, never replaced.
class Draft {
public:
    explicit Draft(std::filesystem::path path);
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::FILE* file() const { return file_.get(); }
    /// A path at which a library can write it.
    const std::filesystem::path& address() const { return address_; }
    /// Throws if the disk has not taken all that was written. After it, little can keep `commit` from
    /// working.
    void flush() const;
    void commit();

private:
    [[noreturn]] void cannot_write(const std::string& reason) const;

    std::filesystem::path path_;
    /// Empty for a pipe or a device.
    std::filesystem::path target_;
    std::filesystem::path hidden_name_;
    std::filesystem::path address_;
    File file_;
};

/// A failure shows when the file is committed, with the system's reason.
void write_bytes(std::FILE* file, std::string_view bytes);

/// Lets `write` fill a new file, which takes the place of `path` only if all went well.
void replace_file(const std::filesystem::path& path, const std::function<void(std::FILE*)>& write);

bool is_terminal(std::FILE* stream);

/// The system's words for `errno`.
std::string system_reason();

}  // namespace cloom
