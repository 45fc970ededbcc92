#pragma once

#include <filesystem>

namespace cloom::detail::io {

/// Whether a container is shorter than its own structure says. FFmpeg takes many such files for whole ones.
bool is_cut_short(const std::filesystem::path& path);

}  // namespace cloom::detail::io
