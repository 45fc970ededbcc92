#pragma once

#include <cloom/io.hpp>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <functional>
#include <string_view>

// Codecs work on host memory. Their messages give the cause alone; the caller adds the file's name.
namespace cloom::detail::io {

/// How the numbers that a decoder writes differ from an image's.
struct Encoding {
    /// The bits of a stored sample, if they are fewer than its type has.
    int bits = 0;
    /// The decoder has stretched them to the type's white already.
    bool is_scaled = false;
    bool is_premultiplied = false;
};

/// Where a decoder puts its image.
struct CLOOM_API Sink {
    /// Provides memory, and has `write` fill it. To describe a file, it does neither.
    std::function<void(Type type, const Shape& shape, const std::function<void(const View&)>& write)> provide;
    LoadOptions options = {};
    /// If not null, it gets the phrases of `FileInfo::on_load`.
    std::vector<std::string>* notes = nullptr;

    /// Throws for a picture past the limit.
    void admit(const Shape& shape) const;
    void note(std::string phrase) const;
    void operator()(Type type, const Shape& shape, const std::function<void(const View&)>& write,
                    const Encoding& encoding = {}) const;
};

/// What a file holds beside its pixels, as it is stored.
struct Description {
    std::string icc_profile = {};
    Metadata metadata = {};
    /// As in EXIF: 1 is upright, and 2 to 8 are mirrored or turned. 0 leaves it to the metadata.
    int orientation = 0;
    std::int64_t frames = 1;
    ColorTags color = {};
};

inline constexpr std::string_view npy_magic = "\x93NUMPY";

Description decode_png(std::string_view file, const Sink& sink);
Description decode_jpeg(std::string_view file, const Sink& sink);
Description decode_tiff(std::string_view file, const Sink& sink);
Description decode_webp(std::string_view file, const Sink& sink);
Description decode_gif(std::string_view file, const Sink& sink);
Description decode_avif(std::string_view file, const Sink& sink);
Description decode_heic(std::string_view file, const Sink& sink);
Description decode_jxl(std::string_view file, const Sink& sink);
Description decode_exr(std::string_view file, const Sink& sink);
Description decode_bmp(std::string_view file, const Sink& sink);
Description decode_pnm(std::string_view file, const Sink& sink);
Description decode_npy(std::string_view file, const Sink& sink);
/// A 3-D colour table. It is text, with no magic number.
bool is_cube(std::string_view file);
Description decode_cube(std::string_view file, const Sink& sink);

void encode_png(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_jpeg(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_tiff(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_webp(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_gif(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_avif(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_heic(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_jxl(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_exr(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_bmp(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_pnm(const ConstView& image, const SaveOptions& options, std::FILE* file);
void encode_npy(const ConstView& image, const SaveOptions& options, std::FILE* file);

/// Throws for a library that this build lacks, and names Debian's and conda-forge's packages of it.
[[noreturn]] void lacks(std::string_view library, std::string_view debian, std::string_view conda_forge);

template <auto destroy, class T>
auto destroyed_by(T* object) {
    return std::unique_ptr<T, decltype(destroy)>(object, destroy);
}

/// The number that up to 8 bytes spell.
inline std::uint64_t number_in(std::string_view bytes, std::endian order) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        value = value << 8U |
                static_cast<unsigned char>(bytes[order == std::endian::big ? i : bytes.size() - 1 - i]);
    return value;
}

/// The bytes in that range, or as many of them as there are.
inline std::string_view part_of(std::string_view bytes, std::uint64_t start,
                                std::uint64_t length = UINT64_MAX) {
    const auto within = [&](std::uint64_t n) {
        return static_cast<std::size_t>(std::min<std::uint64_t>(n, bytes.size()));
    };
    return bytes.substr(within(start), within(length));
}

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
