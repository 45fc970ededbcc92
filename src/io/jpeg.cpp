#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/codecs.hpp"

#ifdef CLOOM_HAS_JPEG

// Each needs the one before it, and <cstdio>.
#include <jpeglib.h>

#include <jerror.h>

#include <array>
#include <vector>

namespace cloom::detail::io {
namespace {

constexpr int default_quality = 95;

/// libjpeg's state for one direction, with its errors turned into exceptions.
template <class State>
class Jpeg {
public:
    Jpeg() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = [](j_common_ptr common) {
            std::longjmp(static_cast<Jpeg*>(common->client_data)->landing_, 1);
        };
        // libjpeg only warns of missing or broken data, and paints gray. The warnings below lose no pixel.
        errors_.emit_message = [](j_common_ptr common, int level) {
            const int code = common->err->msg_code;
            const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                                  code == JWRN_ADOBE_XFORM || code == JWRN_BOGUS_ICC ||
                                  code == JWRN_NOT_SEQUENTIAL;
            if (level < 0 && !harmless) common->err->error_exit(common);
        };
    }
    ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }
    Jpeg(const Jpeg&) = delete;
    Jpeg& operator=(const Jpeg&) = delete;

    template <class Calls>
    void run(const Calls& calls) {
        if (survives(landing_, calls)) return;
        if (errors_.msg_code == JERR_FILE_WRITE) fail("{}", system_reason());
        if (errors_.msg_code == JWRN_JPEG_EOF) fail("the JPEG is damaged: it is cut short");
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&state), message.data());
        fail("{}{}", state.is_decompressor ? "the JPEG is damaged: " : "", message.data());
    }

    State state{};

private:
    jpeg_error_mgr errors_{};
    std::jmp_buf landing_{};
};

Metadata metadata_in(Jpeg<jpeg_decompress_struct>& jpeg) {
    JOCTET* profile = nullptr;
    unsigned size = 0;
    jpeg.run([&] { jpeg_read_icc_profile(&jpeg.state, &profile, &size); });
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
    Metadata metadata{std::string(bytes_at(profile, size))};
    for (const auto* marker = jpeg.state.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view block = bytes_at(marker->data, marker->data_length);
        if (block.starts_with(exif_magic) && metadata.orientation == 1)
            metadata.orientation = exif_orientation(block);
    }
    return metadata;
}

/// Adobe's files, which are nearly all there are, store the inks inverted.
void inks_to_rgb(const std::vector<unsigned char>& inks, unsigned char* rgb) {
    for (std::size_t i = 0; i < inks.size(); i += 4) {
        const int white = inks[i + 3];
        for (std::size_t c = 0; c < 3; ++c)
            *rgb++ = static_cast<unsigned char>(white - ((255 - inks[i + c]) * white >> 8));
    }
}

}  // namespace

Metadata decode_jpeg(std::string_view file, const Sink& sink) {
    Jpeg<jpeg_decompress_struct> jpeg;
    auto* const state = &jpeg.state;
    jpeg.run([&] {
        jpeg_create_decompress(state);
        jpeg_mem_src(state, reinterpret_cast<const unsigned char*>(file.data()),
                     static_cast<unsigned long>(file.size()));
        jpeg_save_markers(state, JPEG_APP0 + 1, 0xffff);
        jpeg_save_markers(state, JPEG_APP0 + 2, 0xffff);
        jpeg_read_header(state, TRUE);
    });
    Metadata metadata = metadata_in(jpeg);
    if (state->out_color_space == JCS_UNKNOWN)
        fail("the JPEG has {} components in no known colour space", state->num_components);
    sink.admit({state->image_width, state->image_height});
    const std::int64_t side = std::max(state->image_width, state->image_height);
    while (sink.options.shrink_to > 0 && state->scale_denom < 8 &&
           side / (2 * state->scale_denom) >= sink.options.shrink_to)
        state->scale_denom *= 2;
    jpeg.run([&] { jpeg_calc_output_dimensions(state); });
    sink(Type::u8, {state->output_width, state->output_height, state->num_components == 1 ? 1 : 3},
         [&](const View& image) {
             std::vector<unsigned char> inks(
                 state->out_color_space == JCS_CMYK ? std::size_t{4} * state->output_width : 0);
             jpeg.run([&] {
                 jpeg_start_decompress(state);
                 for (std::int64_t y = 0; y < image.shape.height; ++y) {
                     unsigned char* row = inks.empty() ? row_of(image, y) : inks.data();
                     jpeg_read_scanlines(state, &row, 1);
                     inks_to_rgb(inks, row_of(image, y));
                 }
                 jpeg_finish_decompress(state);
             });
         });
    return metadata;
}

void encode_jpeg(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    Jpeg<jpeg_compress_struct> jpeg;
    auto* const state = &jpeg.state;
    jpeg.run([&] {
        jpeg_create_compress(state);
        jpeg_stdio_dest(state, file);
        state->image_width = static_cast<JDIMENSION>(image.shape.width);
        state->image_height = static_cast<JDIMENSION>(image.shape.height);
        state->input_components = image.shape.channels;
        state->in_color_space = image.shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(state);
        jpeg_set_quality(state, options.quality.value_or(default_quality), TRUE);
        jpeg_start_compress(state, TRUE);
        if (!options.icc_profile.empty())
            jpeg_write_icc_profile(state, reinterpret_cast<const JOCTET*>(options.icc_profile.data()),
                                   static_cast<unsigned>(options.icc_profile.size()));
        for (std::int64_t y = 0; y < image.shape.height; ++y) {
            auto* row = const_cast<unsigned char*>(row_of(image, y));
            jpeg_write_scanlines(state, &row, 1);
        }
        jpeg_finish_compress(state);
    });
}

}  // namespace cloom::detail::io

#else

cloom::io::Metadata cloom::io::decode_jpeg(std::string_view, const Sink&) {
    fail("this cloom was built without libjpeg");
}

void cloom::io::encode_jpeg(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_jpeg({}, {});
}

#endif
