#pragma once

#include <optional>
#include <string>
#include <string_view>

// Built programs, kept between runs. The cache is disposable: if it fails, the only cost is a build.
namespace cloom::runtime {

bool disk_cache_is_on();

/// What was stored under `key`, if it is whole.
std::optional<std::string> load_cached(std::string_view key);

void store_cached(std::string_view key, std::string_view content);

}  // namespace cloom::runtime
