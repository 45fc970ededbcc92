#include "io/formats.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "base/text.hpp"
#include "io/files.hpp"

#include <fmt/ranges.h>

namespace cloom::detail::io {
namespace {

using namespace std::string_view_literals;

const std::vector<FileFormat>& file_formats() {
    using enum Type;
    using enum FileFormat::Holds;
    static const std::vector<FileFormat> all{
        {"PNG", {"\x89PNG"}, {".png"}, {u8, u16}, {1, 3, 4}, decode_png, encode_png, everything},
        {"JPEG", {"\xff\xd8\xff"}, {".jpg", ".jpeg"}, {u8}, {1, 3}, decode_jpeg, encode_jpeg, everything},
        {"TIFF",
         {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
         {".tif", ".tiff"},
         {all_types.begin(), all_types.end()},
         {1, 2, 3, 4},
         decode_tiff,
         encode_tiff,
         everything},
        {"WebP", {"RIFF????WEBP"}, {".webp"}, {u8}, {1, 3, 4}, decode_webp, encode_webp, exif_and_xmp},
        {"GIF", {"GIF87a", "GIF89a"}, {".gif"}, {u8}, {1, 3, 4}, decode_gif, encode_gif},
        {"AVIF", {"????ftypavi"}, {".avif"}, {u8, u16}, {1, 3, 4}, decode_avif, encode_avif, exif_and_xmp},
        {"HEIC",
         {"????ftyphei", "????ftypmif"},
         {".heic", ".heif"},
         {u8, u16},
         {1, 3, 4},
         decode_heic,
         encode_heic,
         exif_and_xmp},
        {"JPEG XL",
         {"\xff\x0a", "\0\0\0\x0cJXL "sv},
         {".jxl"},
         {u8, u16, f16, f32},
         {1, 3, 4},
         decode_jxl,
         encode_jxl,
         exif_and_xmp},
        {"OpenEXR", {"\x76\x2f\x31\x01"}, {".exr"}, {f32, f16, u32}, {1, 3, 4}, decode_exr, encode_exr},
        {"BMP", {"BM?????????????\0\0\0"sv}, {".bmp"}, {u8}, {1, 3, 4}, decode_bmp, encode_bmp, resolution},
        {"PGM", {"P1", "P2", "P4", "P5"}, {".pgm"}, {u8, u16}, {1}, decode_pnm, encode_pnm},
        {"PPM", {"P3", "P6"}, {".ppm"}, {u8, u16}, {3}, decode_pnm, encode_pnm},
        {"PNM", {}, {".pnm"}, {u8, u16}, {1, 3}, decode_pnm, encode_pnm},
        {"PFM", {"PF", "Pf"}, {".pfm"}, {f32}, {1, 3}, decode_pnm, encode_pnm},
        {".npy", {npy_magic}, {".npy"}, {}, {}, decode_npy, encode_npy},
    };
    return all;
}

/// A HEIF file may start with the general brand, and name its codec only among the brands that follow.
bool lists_avif_brand(std::string_view start) {
    return has_magic(start, "????ftypmif") &&
           part_of(start, 0, number_in(start.substr(0, 4), std::endian::big)).find("avif") !=
               std::string_view::npos;
}

}  // namespace

bool has_magic(std::string_view file, std::string_view magic) {
    return std::ranges::equal(file.substr(0, magic.size()), magic,
                              [](char held, char wanted) { return wanted == '?' || held == wanted; });
}

const FileFormat* format_of_content(std::string_view start) {
    if (lists_avif_brand(start)) return format_of_name("a.avif");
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

std::string why_no_picture(std::string_view start) {
    if (start.empty()) return "it is empty";
    const std::initializer_list<std::pair<std::string_view, std::string_view>> others{
        {"????jP  ", "JPEG 2000"},
        {"\xff\x4f\xff\x51", "JPEG 2000"},
        {"8BPS", "Photoshop"},
        {"%PDF", "PDF"},
        {"#?RADIANCE", "Radiance HDR"},
        {"P7\n", "PAM"},
        {"qoif", "QOI"},
        {"DDS ", "DDS"},
        {"????ftypcrx", "Canon raw"}};
    for (const auto& [magic, name] : others) {
        if (has_magic(start, magic)) return fmt::format("it is a {} file, which cloom does not read", name);
    }
    if (is_container(start) || start.starts_with("YUV4MPEG2"))
        return "it is a video; give it to the command as the only input, or open it with VideoReader";
    return "it is not a PNG, JPEG, TIFF, WebP, GIF, AVIF, HEIC, JPEG XL, OpenEXR, BMP, PNM, .npy or .cube "
           "file";
}

bool is_container(std::string_view start) {
    // MP4 and QuickTime, Matroska, AVI, Ogg, FLV, MPEG-PS, ASF, MXF, IVF, NUT and GIF.
    const std::array magics{
        "????ftyp"sv,         "????moov"sv, "????wide"sv, "????mdat"sv,   "\x1a\x45\xdf\xa3"sv,
        "RIFF????AVI "sv,     "OggS"sv,     "FLV\1"sv,    "\0\0\1\xba"sv, "\x30\x26\xb2\x75"sv,
        "\x06\x0e\x2b\x34"sv, "DKIF"sv,     "nut/mult"sv, "GIF8"sv};
    return transport_packet_length(start) > 0 ||
           (!has_magic(start, "????ftypcrx") &&
            std::ranges::any_of(magics, [&](auto magic) { return has_magic(start, magic); }));
}

std::size_t transport_packet_length(std::string_view start) {
    // A camcorder puts four more bytes before each packet.
    constexpr std::size_t packet = 188;
    for (const std::size_t before : {0, 4}) {
        const std::size_t second = packet + 2 * before;
        if (start.size() > second && start[before] == 'G' && start[second] == 'G' &&
            !start.starts_with("GIF8"))
            return before + packet;
    }
    return 0;
}

bool is_animation(const std::filesystem::path& path) {
    const std::string start = start_of_file(path);
    return has_magic(start, "????ftypavis") ||
           (start.starts_with("GIF8") && frames_in_gif(read_file(path, longest_file)) > 1);
}

std::int64_t frames_in_gif(std::string_view file, bool* is_whole) {
    constexpr std::size_t screen_flags = 10, first_block = 13, frame_flags = 9;
    const auto byte = [&](std::size_t at) -> std::size_t {
        return at < file.size() ? static_cast<unsigned char>(file[at]) : 0;
    };
    const auto palette_bytes = [](std::size_t flags) {
        return flags >= 128 ? std::size_t{6} << flags % 8 : 0;
    };
    std::int64_t frames = 0;
    std::size_t at = first_block + palette_bytes(byte(screen_flags));
    for (; byte(at) == ',' || byte(at) == '!'; ++at) {
        const bool is_frame = byte(at) == ',';
        frames += is_frame ? 1 : 0;
        at += is_frame ? frame_flags + 2 + palette_bytes(byte(at + frame_flags)) : 2;
        while (byte(at) != 0) at += 1 + byte(at);
    }
    if (is_whole != nullptr) *is_whole = at <= file.size();
    return frames;
}

}  // namespace cloom::detail::io
