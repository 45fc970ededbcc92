#pragma once

#include <cloom/types.hpp>

#include <csetjmp>
#include <cstdio>
#include <functional>
#include <string_view>

// Codecs work on host memory. Their messages give the cause alone; the caller adds the file's name.
namespace cloom::io {

/// Provides memory for an image, and has `write` fill it.
using Sink =
    std::function<void(Type type, const Shape& shape, const std::function<void(const View&)>& write)>;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

void decode_png(std::string_view file, const Sink& sink);
void decode_jpeg(std::string_view file, const Sink& sink);
void decode_npy(std::string_view file, const Sink& sink);

/// A 3-D colour table. It is text, with no magic number.
bool is_cube(std::string_view file);
void decode_cube(std::string_view file, const Sink& sink);

void encode_png(const ConstView& image, std::FILE* file);
void encode_jpeg(const ConstView& image, std::FILE* file);
void encode_npy(const ConstView& image, std::FILE* file);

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

}  // namespace cloom::io
