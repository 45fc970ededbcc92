#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cloom::nn {

/// The bytes of a tensor that lie in another file. `entries` are its `external_data`. Throws unless that file
/// is in the model's folder, or below it, and holds so many bytes at the offset.
std::vector<std::byte> read_external(const std::filesystem::path& model,
                                     std::map<std::string, std::string> entries, std::size_t bytes);

}  // namespace cloom::nn
