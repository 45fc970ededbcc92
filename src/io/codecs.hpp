#pragma once

#include <cloom/io.hpp>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <functional>
#include <string_view>

// Codecs work on host memory. Their messages give the cause alone; the caller adds the file's name.
namespace cloom::detail::io {

/// Where a decoder puts its image.
struct Sink {
    /// Provides memory, and has `write` fill it.
    std::function<void(Type type, const Shape& shape, const std::function<void(const View&)>& write)> provide;
    LoadOptions options = {};

    /// Throws for a picture past the limit.
    CLOOM_API void admit(const Shape& shape) const;
    void operator()(Type type, const Shape& shape, const std::function<void(const View&)>& write) const {
        admit(shape);
        provide(type, shape, write);
    }
};

/// What a file holds beside its pixels.
struct Metadata {
    std::string icc_profile = {};
    /// As in EXIF: 1 is upright, and 2 to 8 are mirrored or turned.
    int orientation = 1;
};

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::string_view exif_magic{"Exif\0\0", 6};

Metadata decode_png(std::string_view file, const Sink& sink);
Metadata decode_jpeg(std::string_view file, const Sink& sink);
Metadata decode_tiff(std::string_view file, const Sink& sink);
Metadata decode_webp(std::string_view file, const Sink& sink);
Metadata decode_bmp(std::string_view file, const Sink& sink);
Metadata decode_pnm(std::string_view file, const Sink& sink);
Metadata decode_npy(std::string_view file, const Sink& sink);
/// A 3-D colour table. It is text, with no magic number.
bool is_cube(std::string_view file);
Metadata decode_cube(std::string_view file, const Sink& sink);

/// The orientation in a block of EXIF data, with or without `exif_magic`.
int exif_orientation(std::string_view block);

void encode_png(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_jpeg(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_tiff(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_webp(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_bmp(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_pnm(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_npy(const ConstView& image, const SaveOptions& options, std::FILE* file);

/// Turns each sample of `size` bytes around.
inline void swap_bytes(unsigned char* samples, std::size_t bytes, std::size_t size) {
    for (std::size_t i = 0; i < bytes; i += size) std::reverse(samples + i, samples + i + size);
}

inline std::string_view bytes_at(const void* data, std::size_t size) {
    return {static_cast<const char*>(data), size};
}

template <class Void>
auto* row_of(const BasicView<Void>& view, std::int64_t row) {
    using Byte = std::conditional_t<std::is_const_v<Void>, const unsigned char, unsigned char>;
    return static_cast<Byte*>(view.data) + static_cast<std::size_t>(row) * view.pitch();
}

/// Runs calls into a C library that reports errors with longjmp, and says whether they came through. `calls`
/// must own nothing that has a destructor.
template <class Calls>
bool survives(std::jmp_buf& landing, const Calls& calls) {
    if (setjmp(landing) != 0) return false;
    calls();
    return true;
}

}  // namespace cloom::detail::io

namespace cloom {
namespace io = detail::io;
}
