#pragma once

#include "io/codecs.hpp"

namespace cloom::detail::io {

struct FileFormat {
    std::string_view name;
    /// A file starts with one of these. '?' stands for any byte.
    std::vector<std::string_view> magics;
    std::vector<std::string_view> extensions;
    /// Empty for a format that holds any array.
    std::vector<Type> types;
    std::vector<int> channels;
    Metadata (*decode)(std::string_view, const Sink&);
    void (*encode)(const ConstView&, const SaveOptions&, std::FILE*);
};

/// Whether the file starts so, where '?' stands for any byte.
CLOOM_API bool has_magic(std::string_view file, std::string_view magic);

/// The format of a file that starts so; null if it is none.
CLOOM_API const FileFormat* format_of_content(std::string_view start);

/// The format that the path's extension names, in either case; null if it is none.
CLOOM_API const FileFormat* format_of_name(const std::filesystem::path& path);

/// The same, but throws if there is none to write.
CLOOM_API const FileFormat& format_to_write(const std::filesystem::path& path);

}  // namespace cloom::detail::io
