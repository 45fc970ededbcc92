#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/metadata/metadata.hpp"
#include "io/pixels.hpp"

#ifdef CLOOM_HAS_JXL

#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/thread_parallel_runner.h>
#include <jxl/version.h>

#include <array>
#include <cstring>

// Before 0.9, the decoder's functions for colour take a pixel format, which they do not use.
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define CLOOM_JXL_COLOUR_OF(decoder) decoder, nullptr
#else
#define CLOOM_JXL_COLOUR_OF(decoder) decoder
#endif

namespace cloom::detail::io {
namespace {

auto new_jxl_threads() {
    return destroyed_by<JxlThreadParallelRunnerDestroy>(
        JxlThreadParallelRunnerCreate(nullptr, JxlThreadParallelRunnerDefaultNumWorkerThreads()));
}

JxlPixelFormat jxl_format_of(const ConstView& image) {
    const JxlDataType type = image.type == Type::u8    ? JXL_TYPE_UINT8
                             : image.type == Type::u16 ? JXL_TYPE_UINT16
                             : image.type == Type::f16 ? JXL_TYPE_FLOAT16
                                                       : JXL_TYPE_FLOAT;
    // Rows are rounded up to a multiple of the last number.
    return {static_cast<std::uint32_t>(image.shape.channels), type, JXL_NATIVE_ENDIAN, image.pitch()};
}

std::size_t bytes_spanned(const ConstView& image) {
    return image.pitch() * static_cast<std::size_t>(image.shape.height - 1) + image.row_bytes();
}

/// One pass over a file, which stops at the events that were asked for.
class JxlPass {
public:
    JxlPass(std::string_view file, int events) {
        if (!decoder_) throw std::bad_alloc();
        require(JxlDecoderSubscribeEvents(get(), events | JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING));
        require(JxlDecoderSetKeepOrientation(get(), JXL_TRUE));
        require(JxlDecoderSetDecompressBoxes(get(), JXL_TRUE));
        require(JxlDecoderSetInput(get(), reinterpret_cast<const std::uint8_t*>(file.data()), file.size()));
        JxlDecoderCloseInput(get());
    }

    JxlDecoder* get() const { return decoder_.get(); }

    static void require(JxlDecoderStatus status) {
        if (status == JXL_DEC_ERROR || status == JXL_DEC_NEED_MORE_INPUT)
            fail("the JPEG XL is damaged or cut short");
    }

    JxlDecoderStatus next() {
        const JxlDecoderStatus event = JxlDecoderProcessInput(get());
        require(event);
        if (event == JXL_DEC_BASIC_INFO) require(JxlDecoderGetBasicInfo(get(), &info));
        if (event == JXL_DEC_COLOR_ENCODING) choose_colours();
        return event;
    }

    /// Of the pixels that it gives. Empty for sRGB, which needs none.
    std::string icc_profile() const {
        constexpr auto target = JXL_COLOR_PROFILE_TARGET_DATA;
        JxlColorEncoding colours{};
        if (JxlDecoderGetColorAsEncodedProfile(CLOOM_JXL_COLOUR_OF(get()), target, &colours) ==
                JXL_DEC_SUCCESS &&
            colours.transfer_function == JXL_TRANSFER_FUNCTION_SRGB &&
            (info.num_color_channels == 1 || colours.primaries == JXL_PRIMARIES_SRGB))
            return "";
        std::size_t size = 0;
        if (JxlDecoderGetICCProfileSize(CLOOM_JXL_COLOUR_OF(get()), target, &size) != JXL_DEC_SUCCESS)
            return "";
        std::string profile(size, '\0');
        require(JxlDecoderGetColorAsICCProfile(CLOOM_JXL_COLOUR_OF(get()), target,
                                               reinterpret_cast<std::uint8_t*>(profile.data()), size));
        return profile;
    }

    JxlBasicInfo info{};

private:
    /// libjxl cannot bring a lossy picture back to an ICC profile, and would give linear light.
    void choose_colours() const {
        JxlColorEncoding colours{};
        if (info.uses_original_profile != 0 ||
            JxlDecoderGetColorAsEncodedProfile(CLOOM_JXL_COLOUR_OF(get()), JXL_COLOR_PROFILE_TARGET_ORIGINAL,
                                               &colours) == JXL_DEC_SUCCESS)
            return;
        JxlColorEncodingSetToSRGB(&colours, info.num_color_channels == 1 ? JXL_TRUE : JXL_FALSE);
        require(JxlDecoderSetPreferredColorProfile(get(), &colours));
    }

    std::unique_ptr<JxlDecoder, decltype(&JxlDecoderDestroy)> decoder_{JxlDecoderCreate(nullptr),
                                                                       JxlDecoderDestroy};
};

Description description_of_jxl(JxlPass& pass) {
    constexpr std::size_t longest_box = std::size_t{1} << 26U;
    Description description{.frames = 0};
    Metadata& metadata = description.metadata;
    std::string* box = nullptr;
    for (JxlDecoderStatus event = JXL_DEC_ERROR; event != JXL_DEC_SUCCESS;) {
        event = pass.next();
        if (event == JXL_DEC_COLOR_ENCODING) description.icc_profile = pass.icc_profile();
        if (event == JXL_DEC_FRAME) ++description.frames;
        if (event != JXL_DEC_BOX && event != JXL_DEC_BOX_NEED_MORE_OUTPUT && event != JXL_DEC_SUCCESS)
            continue;
        if (box != nullptr) box->resize(box->size() - JxlDecoderReleaseBoxBuffer(pass.get()));
        if (event != JXL_DEC_BOX_NEED_MORE_OUTPUT) box = nullptr;
        if (std::array<char, 4> type{};
            event == JXL_DEC_BOX &&
            JxlDecoderGetBoxType(pass.get(), type.data(), JXL_TRUE) == JXL_DEC_SUCCESS) {
            const std::string_view name(type.data(), type.size());
            box = name == "Exif" ? &metadata.exif : name == "xml " ? &metadata.xmp : nullptr;
        }
        if (box == nullptr) continue;
        const std::size_t filled = box->size();
        if (filled > longest_box) fail("the JPEG XL has more than {} bytes of EXIF or XMP", longest_box);
        box->resize(2 * filled + 4096);
        JxlPass::require(JxlDecoderSetBoxBuffer(pass.get(), reinterpret_cast<std::uint8_t*>(&(*box)[filled]),
                                                box->size() - filled));
    }
    metadata.exif = exif_in_box(metadata.exif);
    description.orientation = pass.info.orientation;
    return description;
}

void read_jxl_pixels(std::string_view file, const View& image) {
    const auto threads = new_jxl_threads();
    JxlPass pass(file, JXL_DEC_FULL_IMAGE);
    JxlPass::require(JxlDecoderSetParallelRunner(pass.get(), JxlThreadParallelRunner, threads.get()));
    const JxlPixelFormat format = jxl_format_of(image);
    View target = image;
    // Given a buffer, libjxl 0.7 wants room for a gap after the last row too.
    const auto put_run = [](void* opaque, std::size_t x, std::size_t y, std::size_t count,
                            const void* pixels) {
        const View& view = *static_cast<View*>(opaque);
        const std::size_t size = size_of(view.type) * view.shape.channels;
        std::memcpy(row_of(view, static_cast<std::int64_t>(y)) + x * size, pixels, count * size);
    };
    for (JxlDecoderStatus event = pass.next(); event != JXL_DEC_FULL_IMAGE; event = pass.next()) {
        if (event == JXL_DEC_SUCCESS) fail("the JPEG XL holds no picture");
        if (event == JXL_DEC_NEED_IMAGE_OUT_BUFFER)
            JxlPass::require(JxlDecoderSetImageOutCallback(pass.get(), &format, put_run, &target));
    }
}

JxlBasicInfo jxl_info_for(const ConstView& image, bool is_lossless) {
    JxlBasicInfo info{};
    JxlEncoderInitBasicInfo(&info);
    info.xsize = static_cast<std::uint32_t>(image.shape.width);
    info.ysize = static_cast<std::uint32_t>(image.shape.height);
    info.bits_per_sample = 8 * static_cast<std::uint32_t>(size_of(image.type));
    info.exponent_bits_per_sample = image.type == Type::f32 ? 8 : image.type == Type::f16 ? 5 : 0;
    info.num_color_channels = image.shape.channels == 1 ? 1 : 3;
    info.uses_original_profile = is_lossless ? JXL_TRUE : JXL_FALSE;
    if (image.shape.channels == 4) {
        info.num_extra_channels = 1;
        info.alpha_bits = info.bits_per_sample;
        info.alpha_exponent_bits = info.exponent_bits_per_sample;
    }
    return info;
}

}  // namespace

Description decode_jxl(std::string_view file, const Sink& sink) {
    JxlPass pass(file, JXL_DEC_BOX | JXL_DEC_FRAME);
    Description description = description_of_jxl(pass);
    const JxlBasicInfo& info = pass.info;
    for (std::uint32_t i = 0; i < info.num_extra_channels; ++i) {
        JxlExtraChannelInfo channel{};
        JxlPass::require(JxlDecoderGetExtraChannelInfo(pass.get(), i, &channel));
        if (channel.type == JXL_CHANNEL_BLACK) fail("the JPEG XL is in CMYK, which cloom does not read");
    }
    const auto bits = static_cast<int>(info.bits_per_sample);
    const bool has_floats = info.exponent_bits_per_sample > 0;
    const Type type = bits > 16 ? Type::f32 : has_floats ? Type::f16 : bits > 8 ? Type::u16 : Type::u8;
    sink(type, {info.xsize, info.ysize, info.alpha_bits > 0 ? 4 : static_cast<int>(info.num_color_channels)},
         [&](const View& image) { read_jxl_pixels(file, image); },
         {.bits = is_float(type) ? 0 : bits,
          .is_scaled = true,
          .is_premultiplied = info.alpha_premultiplied != 0});
    return description;
}

void encode_jxl(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const auto threads = new_jxl_threads();
    const auto owner = destroyed_by<JxlEncoderDestroy>(JxlEncoderCreate(nullptr));
    JxlEncoder* const encoder = owner.get();
    if (encoder == nullptr) throw std::bad_alloc();
    const auto require = [&](JxlEncoderStatus status) {
        if (status == JXL_ENC_ERROR)
            fail("libjxl failed with its error {}", static_cast<int>(JxlEncoderGetError(encoder)));
    };
    const auto bytes = [](const std::string& text) {
        return reinterpret_cast<const std::uint8_t*>(text.data());
    };
    require(JxlEncoderSetParallelRunner(encoder, JxlThreadParallelRunner, threads.get()));
    const JxlBasicInfo info = jxl_info_for(image, !options.quality);
    require(JxlEncoderSetBasicInfo(encoder, &info));
    JxlColorEncoding colours{};
    (is_float(image.type) ? JxlColorEncodingSetToLinearSRGB : JxlColorEncodingSetToSRGB)(
        &colours, image.shape.channels == 1 ? JXL_TRUE : JXL_FALSE);
    require(options.icc_profile.empty()
                ? JxlEncoderSetColorEncoding(encoder, &colours)
                : JxlEncoderSetICCProfile(encoder, bytes(options.icc_profile), options.icc_profile.size()));
    const Metadata& metadata = options.metadata;
    for (const auto& [name, box] :
         {std::pair("Exif", metadata.exif.empty() ? "" : std::string(4, '\0') + metadata.exif),
          {"xml ", metadata.xmp}}) {
        if (box.empty()) continue;
        require(JxlEncoderUseBoxes(encoder));
        require(JxlEncoderAddBox(encoder, name, bytes(box), box.size(), JXL_FALSE));
    }
    JxlEncoderFrameSettings* settings = JxlEncoderFrameSettingsCreate(encoder, nullptr);
    // A quality of 90 gives the distance of 1, at which a difference can just be seen.
    require(options.quality ? JxlEncoderSetFrameDistance(
                                  settings, 0.1F + 0.09F * static_cast<float>(100 - *options.quality))
                            : JxlEncoderSetFrameLossless(settings, JXL_TRUE));
    const JxlPixelFormat format = jxl_format_of(image);
    require(JxlEncoderAddImageFrame(settings, &format, image.data, bytes_spanned(image)));
    JxlEncoderCloseInput(encoder);
    std::vector<std::uint8_t> piece(65536);
    for (JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT; status != JXL_ENC_SUCCESS;) {
        std::uint8_t* next = piece.data();
        std::size_t room = piece.size();
        require(status = JxlEncoderProcessOutput(encoder, &next, &room));
        write_bytes(file, bytes_at(piece.data(), piece.size() - room));
    }
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_jxl(std::string_view, const Sink&) {
    lacks("libjxl", "libjxl-dev", "libjxl");
}

void cloom::io::encode_jxl(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_jxl({}, {});
}

#endif
