#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/metadata/metadata.hpp"

#ifdef CLOOM_HAS_PNG

#include <png.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace cloom::detail::io {
namespace {

constexpr const char* xmp_keyword = "XML:com.adobe.xmp";

/// libpng's state, with its errors turned into exceptions.
class Png {
public:
    explicit Png(bool reading) : reading_(reading) {
        png = (reading ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
        if (png == nullptr) fail("libpng did not start");
        info = png_create_info_struct(png);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    ~Png() {
        reading_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
    }
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;

    template <class Calls>
    void run(const Calls& calls) {
        if (!survives(landing_, calls)) fail("{}{}", reading_ ? "the PNG is damaged: " : "", message_);
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    static void on_error(png_structp state, png_const_charp message) {
        auto& self = *static_cast<Png*>(png_get_error_ptr(state));
        self.message_ = message;
        std::longjmp(self.landing_, 1);
    }

    bool reading_;
    std::jmp_buf landing_{};
    std::string message_;
};

void read_bytes(png_structp png, png_bytep target, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < count) png_error(png, "it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), count));
}

void put_bytes(png_structp png, png_bytep bytes, std::size_t count) {
    write_bytes(static_cast<std::FILE*>(png_get_io_ptr(png)), bytes_at(bytes, count));
}

/// ImageMagick stores a block as text: a line with its name, a line with its length, and hexadecimal digits.
std::string raw_profile_in(std::string_view text) {
    for (int line = 0; line < 3; ++line) text = part_of(text, std::min(text.find('\n'), text.size()) + 1);
    std::string bytes;
    for (std::size_t i = 0; i + 1 < text.size(); ++i) {
        unsigned byte = 0;
        if (std::from_chars(&text[i], &text[i] + 2, byte, 16).ec != std::errc()) continue;
        bytes += static_cast<char>(byte);
        ++i;
    }
    return bytes;
}

/// Chunks may follow the pixels. So libpng reads a copy of the file in which they all come before.
Description description_of_png(std::string_view file) {
    constexpr std::size_t signature = 8, frame = 12;
    Description description;
    std::string chunks(file.substr(0, signature));
    for (std::string_view rest = part_of(file, signature);
         rest.size() >= frame && rest.substr(4, 4) != "IEND";) {
        const std::string_view chunk =
            part_of(rest, 0, frame + number_in(rest.substr(0, 4), std::endian::big));
        const std::string_view name = chunk.substr(4, 4);
        if (name == "acTL")
            description.frames = static_cast<std::int64_t>(number_in(chunk.substr(8, 4), std::endian::big));
        if (name == "cICP") description.color = color_tags(chunk[10], chunk[8], chunk[9]);
        if (name != "IDAT" && name != "fdAT" && name != "fcTL") chunks += chunk;
        rest.remove_prefix(chunk.size());
    }
    std::string_view copy = chunks.append("\0\0\0\0IDAT", 8);
    Png state(true);
    png_structp png = state.png;
    png_infop info = state.info;
    state.run([&] {
        png_set_read_fn(png, &copy, read_bytes);
        png_read_info(png, info);
    });
    Metadata& metadata = description.metadata;
    png_textp texts = nullptr;
    const auto count = static_cast<std::size_t>(png_get_text(png, info, &texts, nullptr));
    for (const png_text& text : std::span(texts, count)) {
        const std::string_view key = text.key;
        if (key == xmp_keyword) metadata.xmp = text.text;
        if (key == "Raw profile type xmp") metadata.xmp = raw_profile_in(text.text);
        if (key == "Raw profile type exif" || key == "Raw profile type APP1")
            metadata.exif = raw_profile_in(text.text);
    }
    png_charp name = nullptr;
    png_bytep bytes = nullptr;
    png_uint_32 size = 0;
    int compression = 0;
    if (png_get_iCCP(png, info, &name, &compression, &bytes, &size) != 0)
        description.icc_profile = bytes_at(bytes, size);
    if (png_get_eXIf_1(png, info, &size, &bytes) != 0) metadata.exif = bytes_at(bytes, size);
    png_uint_32 across = 0, down = 0;
    if (int unit = 0; png_get_pHYs(png, info, &across, &down, &unit) != 0 && unit == PNG_RESOLUTION_METER) {
        metadata.x_dpi = across / inches_in_a_metre;
        metadata.y_dpi = down / inches_in_a_metre;
    }
    return description;
}

void set_metadata(png_structp png, png_infop info, const Metadata& metadata) {
    const auto per_metre = [](double dpi) {
        return static_cast<png_uint_32>(std::lround(dpi * inches_in_a_metre));
    };
    if (metadata.x_dpi > 0)
        png_set_pHYs(png, info, per_metre(metadata.x_dpi), per_metre(metadata.y_dpi), PNG_RESOLUTION_METER);
    if (!metadata.exif.empty())
        png_set_eXIf_1(png, info, static_cast<png_uint_32>(metadata.exif.size()),
                       reinterpret_cast<png_bytep>(const_cast<char*>(metadata.exif.data())));
    png_text text{};
    text.compression = PNG_ITXT_COMPRESSION_NONE;
    text.key = const_cast<char*>(xmp_keyword);
    text.text = const_cast<char*>(metadata.xmp.c_str());
    if (!metadata.xmp.empty()) png_set_text(png, info, &text, 1);
}

void use_host_byte_order(png_structp png) {
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

}  // namespace

Description decode_png(std::string_view file, const Sink& sink) {
    const std::string_view whole = file;
    Png state(true);
    png_structp png = state.png;
    png_infop info = state.info;
    state.run([&] {
        png_set_read_fn(png, &file, read_bytes);
        png_read_info(png, info);
    });
    const int colour = png_get_color_type(png, info);
    // Only a fourth channel is alpha, so gray with alpha becomes RGBA.
    const bool has_alpha =
        (colour & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    const Shape shape{png_get_image_width(png, info), png_get_image_height(png, info),
                      has_alpha                              ? 4
                      : (colour & PNG_COLOR_MASK_COLOR) != 0 ? 3
                                                             : 1};
    const int bits = png_get_bit_depth(png, info);
    if (colour == PNG_COLOR_TYPE_PALETTE) sink.note("looks the colours up in its palette");
    if (has_alpha && (colour & PNG_COLOR_MASK_COLOR) == 0) sink.note("turns gray with alpha into RGBA");
    sink(bits == 16 ? Type::u16 : Type::u8, shape,
         [&](const View& image) {
             state.run([&] {
                 png_set_expand(png);
                 if (has_alpha) png_set_gray_to_rgb(png);
                 use_host_byte_order(png);
                 const int passes = png_set_interlace_handling(png);
                 png_read_update_info(png, info);
                 if (png_get_rowbytes(png, info) != image.row_bytes())
                     png_error(png, "its header contradicts itself");
                 for (std::int64_t i = 0; i < passes * shape.height; ++i)
                     png_read_row(png, row_of(image, i % shape.height), nullptr);
                 png_read_end(png, info);
             });
         },
         {.bits = colour == PNG_COLOR_TYPE_PALETTE ? 0 : bits, .is_scaled = true});
    return description_of_png(whole);
}

void encode_png(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const Shape& shape = image.shape;
    const int colour = shape.channels == 1   ? PNG_COLOR_TYPE_GRAY
                       : shape.channels == 3 ? PNG_COLOR_TYPE_RGB
                                             : PNG_COLOR_TYPE_RGBA;
    Png state(false);
    state.run([&] {
        png_structp png = state.png;
        png_set_write_fn(png, file, put_bytes, [](png_structp) {});
        png_set_IHDR(png, state.info, static_cast<png_uint_32>(shape.width),
                     static_cast<png_uint_32>(shape.height), 8 * static_cast<int>(size_of(image.type)),
                     colour, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // The default level takes several times as long, for a file a few percent smaller.
        png_set_compression_level(png, 2);
        // libpng finds fault with profiles that are in wide use.
        png_set_benign_errors(png, 1);
        png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
        if (!options.icc_profile.empty())
            png_set_iCCP(png, state.info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                         reinterpret_cast<png_const_bytep>(options.icc_profile.data()),
                         static_cast<png_uint_32>(options.icc_profile.size()));
        set_metadata(png, state.info, options.metadata);
        png_write_info(png, state.info);
        use_host_byte_order(png);
        for (std::int64_t row = 0; row < shape.height; ++row) png_write_row(png, row_of(image, row));
        png_write_end(png, nullptr);
    });
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_png(std::string_view, const Sink&) {
    lacks("libpng", "libpng-dev", "libpng");
}

void cloom::io::encode_png(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_png({}, {});
}

#endif
