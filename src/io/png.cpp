#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/codecs.hpp"

#ifdef CLOOM_HAS_PNG

#include <png.h>

#include <bit>

namespace cloom::detail::io {
namespace {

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

Metadata metadata_of(png_structp png, png_infop info) {
    Metadata metadata;
    png_charp name = nullptr;
    png_bytep bytes = nullptr;
    png_uint_32 size = 0;
    int compression = 0;
    if (png_get_iCCP(png, info, &name, &compression, &bytes, &size) != 0)
        metadata.icc_profile = bytes_at(bytes, size);
    if (png_get_eXIf_1(png, info, &size, &bytes) != 0)
        metadata.orientation = exif_orientation(bytes_at(bytes, size));
    return metadata;
}

void use_host_byte_order(png_structp png) {
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

}  // namespace

Metadata decode_png(std::string_view file, const Sink& sink) {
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
    sink(png_get_bit_depth(png, info) == 16 ? Type::u16 : Type::u8, shape, [&](const View& image) {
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
    });
    return metadata_of(png, info);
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
        png_write_info(png, state.info);
        use_host_byte_order(png);
        for (std::int64_t row = 0; row < shape.height; ++row) png_write_row(png, row_of(image, row));
        png_write_end(png, nullptr);
    });
}

}  // namespace cloom::detail::io

#else

cloom::io::Metadata cloom::io::decode_png(std::string_view, const Sink&) {
    fail("this cloom was built without libpng");
}

void cloom::io::encode_png(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_png({}, {});
}

#endif
