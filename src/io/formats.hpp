#pragma once

#include "io/codecs.hpp"

namespace cloom::detail::io {

struct FileFormat {
    /// What it has a place for, beside the pixels.
    enum Holds : unsigned { nothing = 0, resolution = 1, exif_and_xmp = 2, everything = 3 };

    std::string_view name;
    /// A file starts with one of these. '?' stands for any byte.
    std::vector<std::string_view> magics;
    std::vector<std::string_view> extensions;
    /// Empty for a format that holds any array.
    std::vector<Type> types;
    std::vector<int> channels;
    Description (*decode)(std::string_view, const Sink&);
    void (*encode)(const ConstView&, const SaveOptions&, std::FILE*);
    Holds holds = nothing;
};

/// Whether the file starts so, where '?' stands for any byte.
CLOOM_API bool has_magic(std::string_view file, std::string_view magic);

/// The format of a file that starts so; null if it is none.
CLOOM_API const FileFormat* format_of_content(std::string_view start);

/// The format that the path's extension names, in either case; null if it is none.
CLOOM_API const FileFormat* format_of_name(const std::filesystem::path& path);

/// The same, but throws if there is none to write.
CLOOM_API const FileFormat& format_to_write(const std::filesystem::path& path);

/// Says what a file that starts so is, if it is no picture that cloom reads.
std::string why_no_picture(std::string_view start);

/// Whether a file that starts so is in one of the containers that FFmpeg is asked to read.
CLOOM_API bool is_container(std::string_view start);

/// 0 unless a file that starts so is an MPEG transport stream.
std::size_t transport_packet_length(std::string_view start);

/// Whether it is a GIF or an AVIF of several frames.
CLOOM_API bool is_animation(const std::filesystem::path& path);

/// How many frames a GIF starts, whole or not.
std::int64_t frames_in_gif(std::string_view file, bool* is_whole = nullptr);

}  // namespace cloom::detail::io
