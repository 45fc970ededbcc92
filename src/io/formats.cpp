#include "io/formats.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/text.hpp"

namespace cloom::detail::io {
namespace {

const std::vector<FileFormat>& file_formats() {
    using namespace std::string_view_literals;
    using enum Type;
    const std::vector<Type> every_type(all_types.begin(), all_types.end());
    static const std::vector<FileFormat> all{
        {"PNG", {"\x89PNG"}, {".png"}, {u8, u16}, {1, 3, 4}, decode_png, encode_png},
        {"JPEG", {"\xff\xd8\xff"}, {".jpg", ".jpeg"}, {u8}, {1, 3}, decode_jpeg, encode_jpeg},
        {"TIFF",
         {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
         {".tif", ".tiff"},
         every_type,
         {1, 2, 3, 4},
         decode_tiff,
         encode_tiff},
        {"WebP", {"RIFF????WEBP"}, {".webp"}, {u8}, {1, 3, 4}, decode_webp, encode_webp},
        {"BMP", {"BM?????????????\0\0\0"sv}, {".bmp"}, {u8}, {1, 3, 4}, decode_bmp, encode_bmp},
        {"PGM", {"P1", "P2", "P4", "P5"}, {".pgm"}, {u8, u16}, {1}, decode_pnm, encode_pnm},
        {"PPM", {"P3", "P6"}, {".ppm"}, {u8, u16}, {3}, decode_pnm, encode_pnm},
        {"PNM", {}, {".pnm"}, {u8, u16}, {1, 3}, decode_pnm, encode_pnm},
        {"PFM", {"PF", "Pf"}, {".pfm"}, {f32}, {1, 3}, decode_pnm, encode_pnm},
        {".npy", {npy_magic}, {".npy"}, {}, {}, decode_npy, encode_npy},
    };
    return all;
}

}  // namespace

bool has_magic(std::string_view file, std::string_view magic) {
    return std::ranges::equal(file.substr(0, magic.size()), magic,
                              [](char held, char wanted) { return wanted == '?' || held == wanted; });
}

const FileFormat* format_of_content(std::string_view start) {
    for (const FileFormat& format : file_formats()) {
        // Two letters could start any text.
        if (format.decode == decode_pnm && start.find_first_of(" \t\r\n#") != 2) continue;
        if (std::ranges::any_of(format.magics, [&](auto magic) { return has_magic(start, magic); }))
            return &format;
    }
    return nullptr;
}

const FileFormat* format_of_name(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    for (const FileFormat& format : file_formats()) {
        if (std::ranges::count(format.extensions, extension) != 0) return &format;
    }
    return nullptr;
}

const FileFormat& format_to_write(const std::filesystem::path& path) {
    if (const FileFormat* format = format_of_name(path)) return *format;
    std::vector<std::string_view> known;
    for (const FileFormat& format : file_formats()) known.push_back(format.extensions.front());
    refuse("cannot write '{}': its name must end in one of {}", path.string(), fmt::join(known, ", "));
}

}  // namespace cloom::detail::io
