#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/metadata/metadata.hpp"

#ifdef CLOOM_HAS_JPEG

// Each needs the one before it, and <cstdio>.
#include <jpeglib.h>

#include <jerror.h>

#include <array>
#include <cmath>
#include <vector>

namespace cloom::detail::io {
namespace {

constexpr int default_quality = 95;
constexpr std::size_t longest_segment = 65533;
constexpr std::string_view xmp_magic{"http://ns.adobe.com/xap/1.0/\0", 29};

/// Whether the message is about a sound file of a rare kind.
bool is_unsupported(int code) {
    const std::array codes{
        JERR_BAD_PRECISION, JERR_SOF_UNSUPPORTED, JERR_NOT_COMPILED,       JERR_NOTIMPL,
        JERR_EMPTY_IMAGE,   JERR_CCIR601_NOTIMPL, JERR_CONVERSION_NOTIMPL, JERR_FRACT_SAMPLE_NOTIMPL,
        JERR_IMAGE_TOO_BIG};
    return std::ranges::count(codes, code) != 0;
}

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
        // At the end of the file it supplies the end marker, and warns again if pixels are missing.
        errors_.emit_message = [](j_common_ptr common, int level) {
            const int code = common->err->msg_code;
            if (code == JWRN_JPEG_EOF) static_cast<Jpeg*>(common->client_data)->lacks_end = true;
            const bool harmless = code == JWRN_JPEG_EOF || code == JWRN_EXTRANEOUS_DATA ||
                                  code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                                  code == JWRN_BOGUS_ICC || code == JWRN_NOT_SEQUENTIAL;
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
        if (lacks_end) fail("the JPEG is damaged: it is cut short");
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&state), message.data());
        if (!state.is_decompressor) fail("{}", message.data());
        fail("{}: {}",
             is_unsupported(errors_.msg_code) ? "libjpeg does not read this kind of JPEG"
                                              : "the JPEG is damaged",
             message.data());
    }

    State state{};
    bool lacks_end = false;

private:
    jpeg_error_mgr errors_{};
    std::jmp_buf landing_{};
};

Description description_of(Jpeg<jpeg_decompress_struct>& jpeg) {
    JOCTET* profile = nullptr;
    unsigned size = 0;
    jpeg.run([&] { jpeg_read_icc_profile(&jpeg.state, &profile, &size); });
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
    Description description{std::string(bytes_at(profile, size))};
    Metadata& metadata = description.metadata;
    for (const auto* marker = jpeg.state.marker_list; marker != nullptr; marker = marker->next) {
        std::string_view block = bytes_at(marker->data, marker->data_length);
        if (block.starts_with(xmp_magic) && metadata.xmp.empty())
            metadata.xmp = block.substr(xmp_magic.size());
        if (!block.starts_with(exif_magic)) continue;
        block.remove_prefix(exif_magic.size());
        // A long block goes on in further segments, and an editor may have added a second block.
        const bool is_new = block.starts_with("II*") || block.starts_with(std::string_view("MM\0*", 4));
        if (!is_new || metadata.exif.empty()) metadata.exif += block;
        if (is_new && description.orientation <= 1) description.orientation = exif_orientation(block);
    }
    const int unit = jpeg.state.density_unit;
    const double scale = unit == 1 ? 1 : unit == 2 ? 100 / inches_in_a_metre : 0;
    metadata.x_dpi = scale * jpeg.state.X_density;
    metadata.y_dpi = scale * jpeg.state.Y_density;
    return description;
}

/// A file that is cut between two scans brings no warning, and nor does any cut in arithmetic coding.
bool has_every_scan(const jpeg_decompress_struct& state) {
    for (int c = 0; c < state.num_components; ++c) {
        if (state.comp_info[c].quant_table == nullptr ||
            (state.coef_bits != nullptr && std::ranges::count(state.coef_bits[c], 0) < DCTSIZE2))
            return false;
    }
    return state.arith_code == FALSE;
}

std::vector<std::string> segments_for(const Metadata& metadata) {
    constexpr std::size_t piece = longest_segment - exif_magic.size();
    constexpr std::size_t longest_xmp = longest_segment - xmp_magic.size();
    if (metadata.xmp.size() > longest_xmp)
        fail("a JPEG holds {} bytes of XMP, but there are {}; write .png or .tif, or leave the metadata out",
             longest_xmp, metadata.xmp.size());
    std::vector<std::string> segments;
    for (std::size_t start = 0; start < metadata.exif.size(); start += piece)
        segments.push_back(std::string(exif_magic) + metadata.exif.substr(start, piece));
    if (!metadata.xmp.empty()) segments.push_back(std::string(xmp_magic) + metadata.xmp);
    return segments;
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

Description decode_jpeg(std::string_view file, const Sink& sink) {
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
    Description description = description_of(jpeg);
    if (state->out_color_space == JCS_UNKNOWN)
        fail("the JPEG has {} components in no known colour space", state->num_components);
    sink.admit({state->image_width, state->image_height});
    const std::int64_t side = std::max(state->image_width, state->image_height);
    while (sink.options.shrink_to > 0 && state->scale_denom < 8 &&
           side / (2 * state->scale_denom) >= sink.options.shrink_to)
        state->scale_denom *= 2;
    jpeg.run([&] { jpeg_calc_output_dimensions(state); });
    if (state->scale_denom > 1) sink.note(fmt::format("shrinks it to 1/{}", state->scale_denom));
    if (state->out_color_space == JCS_CMYK) sink.note("turns CMYK into RGB");
    sink(Type::u8, {state->output_width, state->output_height, state->num_components == 1 ? 1 : 3},
         [&](const View& image) {
             std::vector<unsigned char> inks(
                 state->out_color_space == JCS_CMYK ? std::size_t{4} * state->output_width : 0);
             bool is_complete = false;
             jpeg.run([&] {
                 jpeg_start_decompress(state);
                 for (std::int64_t y = 0; y < image.shape.height; ++y) {
                     unsigned char* row = inks.empty() ? row_of(image, y) : inks.data();
                     jpeg_read_scanlines(state, &row, 1);
                     inks_to_rgb(inks, row_of(image, y));
                 }
                 is_complete = has_every_scan(*state);
                 jpeg_finish_decompress(state);
             });
             if (jpeg.lacks_end && !is_complete) fail("the JPEG is damaged: it is cut short");
         });
    return description;
}

void encode_jpeg(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const Metadata& metadata = options.metadata;
    const std::vector<std::string> segments = segments_for(metadata);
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
        if (metadata.x_dpi > 0) {
            const auto density = [](double dpi) {
                return static_cast<UINT16>(std::clamp(std::lround(dpi), 1L, 65535L));
            };
            state->density_unit = 1;
            state->X_density = density(metadata.x_dpi);
            state->Y_density = density(metadata.y_dpi);
        }
        jpeg_start_compress(state, TRUE);
        for (const std::string& segment : segments)
            jpeg_write_marker(state, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(segment.data()),
                              static_cast<unsigned>(segment.size()));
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

cloom::io::Description cloom::io::decode_jpeg(std::string_view, const Sink&) {
    lacks("libjpeg", "libjpeg-dev", "libjpeg-turbo");
}

void cloom::io::encode_jpeg(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_jpeg({}, {});
}

#endif
