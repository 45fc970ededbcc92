#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace cloom {

struct CloseFile {
    void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Opens a file to read. Throws `Error` with the path and the system's reason.
File open_file(const std::filesystem::path& path);

/// The whole content. Throws for a file longer than `limit` bytes, without reading on.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Lets `write` fill a new file, which takes the place of `path` only if all went well.
void replace_file(const std::filesystem::path& path, const std::function<void(std::FILE*)>& write);

/// The system's words for `errno`.
std::string system_reason();

}  // namespace cloom
