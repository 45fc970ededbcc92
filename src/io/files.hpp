#pragma once

#include "base/files.hpp"

#include <cloom/io.hpp>

// The steps of `load` and `save`, for the command, which reads each file once and replaces several together.
namespace cloom::detail::io {

inline constexpr std::size_t longest_file = std::size_t{1} << 31U;

struct Loaded {
    Photo photo;
    FileInfo info;
};

CLOOM_API Loaded load_with_info(const std::filesystem::path& path, const LoadOptions& options);

void check_quality(std::optional<int> quality);

/// Throws unless `save` takes these arguments.
CLOOM_API void check_saving(const Image& image, const std::filesystem::path& path,
                            const SaveOptions& options);

/// Writes all that `save` would, into the draft.
CLOOM_API void save_draft(const Image& image, Draft& draft, const SaveOptions& options);

}  // namespace cloom::detail::io
