#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/metadata/metadata.hpp"
#include "io/pixels.hpp"

#ifdef CLOOM_HAS_AVIF

#include <avif/avif.h>

#include <array>
#include <thread>

namespace cloom::detail::io {
namespace {

int avif_threads() {
    return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

/// The file turns the picture counterclockwise, and then mirrors it.
int orientation_of(const avifImage& image) {
    // By quarter turns: not mirrored, with top and bottom swapped, and with left and right swapped.
    constexpr std::array<std::array<int, 3>, 4> orientations{{{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}}};
    // The one member has had two names.
    const auto& [mirror] = image.imir;
    return orientations.at((image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle % 4 : 0)
        .at((image.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + mirror % 2 : 0);
}

avifCropRect visible_part(const avifImage& image) {
    avifCropRect part{0, 0, image.width, image.height};
    avifDiagnostics why{};
    if ((image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
        avifCropRectConvertCleanApertureBox(&part, &image.clap, image.width, image.height,
                                            AVIF_PIXEL_FORMAT_YUV444, &why) == AVIF_FALSE)
        fail("the AVIF is damaged: {}", static_cast<const char*>(why.error));
    return part;
}

/// libavif takes no gray, so the pixels are RGB or RGBA.
avifRGBImage rgb_image_in(const View& pixels, const avifImage& image, int bits) {
    avifRGBImage rgb{};
    avifRGBImageSetDefaults(&rgb, &image);
    rgb.depth = static_cast<std::uint32_t>(bits);
    rgb.format = pixels.shape.channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.alphaPremultiplied = image.alphaPremultiplied;
    rgb.pixels = row_of(pixels, 0);
    rgb.rowBytes = static_cast<std::uint32_t>(pixels.pitch());
    return rgb;
}

}  // namespace

Description decode_avif(std::string_view file, const Sink& sink) {
    const auto decoder = destroyed_by<avifDecoderDestroy>(avifDecoderCreate());
    if (!decoder) throw std::bad_alloc();
    const auto require = [&](avifResult result) {
        if (result == AVIF_RESULT_OK) return;
        const std::string_view detail = static_cast<const char*>(decoder->diag.error);
        const bool is_rare = result == AVIF_RESULT_NO_CODEC_AVAILABLE ||
                             result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_REFORMAT_FAILED ||
                             result == AVIF_RESULT_UNSUPPORTED_DEPTH ||
                             detail.find("too large") != std::string_view::npos;
        fail("{}: {}",
             is_rare ? "libavif does not read this kind of AVIF" : "the AVIF is damaged or cut short",
             detail.empty() ? avifResultToString(result) : detail);
    };
    decoder->maxThreads = avif_threads();
    // Files from older encoders break rules that cost no pixel.
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    require(avifDecoderSetIOMemory(decoder.get(), reinterpret_cast<const std::uint8_t*>(file.data()),
                                   file.size()));
    require(avifDecoderParse(decoder.get()));
    const avifImage& stored = *decoder->image;
    const avifCropRect part = visible_part(stored);
    const auto bits = static_cast<int>(stored.depth);
    const int channels = decoder->alphaPresent != 0                     ? 4
                         : stored.yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? 1
                                                                        : 3;
    const Shape whole{stored.width, stored.height, std::max(channels, 3)};
    const auto text = [](const avifRWData& data) { return std::string(bytes_at(data.data, data.size)); };
    Description description{
        text(stored.icc),
        {text(stored.exif), text(stored.xmp)},
        orientation_of(stored),
        decoder->imageCount,
        color_tags(stored.matrixCoefficients, stored.colorPrimaries, stored.transferCharacteristics)};
    description.color.range = stored.yuvRange == AVIF_RANGE_FULL ? "full" : "limited";
    sink.admit(whole);
    const auto write = [&](const View& image) {
        require(avifDecoderNextImage(decoder.get()));
        if (stored.width != whole.width || stored.height != whole.height ||
            static_cast<int>(stored.depth) != bits)
            fail("the AVIF is damaged: its header does not describe its pixels");
        HostPicture pixels(image.type, whole);
        avifRGBImage rgb = rgb_image_in(pixels.view(), stored, bits);
        require(avifImageYUVToRGB(&stored, &rgb));
        View visible = pixels.view();
        visible.data = row_of(visible, part.y) + part.x * whole.channels * size_of(image.type);
        copy_channels(visible, image);
    };
    sink(bits > 8 ? Type::u16 : Type::u8, {part.width, part.height, channels}, write,
         {.bits = bits, .is_premultiplied = stored.alphaPremultiplied != 0});
    return description;
}

void encode_avif(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    constexpr int deepest = 12, best_quality = 100, speed = 6;
    const auto require = [](avifResult result) {
        if (result != AVIF_RESULT_OK) fail("libavif failed: {}", avifResultToString(result));
    };
    const Shape& shape = image.shape;
    const int bits = image.type == Type::u8 ? 8 : deepest;
    const avifPixelFormat format = shape.channels == 1 ? AVIF_PIXEL_FORMAT_YUV400 : AVIF_PIXEL_FORMAT_YUV444;
    const auto stored = destroyed_by<avifImageDestroy>(avifImageCreate(
        static_cast<std::uint32_t>(shape.width), static_cast<std::uint32_t>(shape.height), bits, format));
    const auto encoder = destroyed_by<avifEncoderDestroy>(avifEncoderCreate());
    if (!stored || !encoder) throw std::bad_alloc();
    const ColorCodes codes(options.color);
    stored->colorPrimaries = static_cast<avifColorPrimaries>(codes.primaries);
    stored->transferCharacteristics = static_cast<avifTransferCharacteristics>(codes.transfer);
    stored->matrixCoefficients = options.quality || shape.channels == 1 ? AVIF_MATRIX_COEFFICIENTS_BT601
                                                                        : AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    stored->yuvRange = AVIF_RANGE_FULL;
    for (const auto& [target, bytes] : {std::pair(&stored->icc, &options.icc_profile),
                                        {&stored->exif, &options.metadata.exif},
                                        {&stored->xmp, &options.metadata.xmp}})
        static_cast<void>(
            avifRWDataSet(target, reinterpret_cast<const std::uint8_t*>(bytes->data()), bytes->size()));
    HostPicture pixels(image.type, {shape.width, shape.height, std::max(shape.channels, 3)});
    copy_channels(image, pixels.view());
    if (bits > 8) scale_samples(pixels.view(), white_of_bits(bits) / white_of(image.type));
    const avifRGBImage rgb = rgb_image_in(pixels.view(), *stored, bits);
    require(avifImageRGBToYUV(stored.get(), &rgb));
    encoder->maxThreads = avif_threads();
    encoder->speed = speed;
    encoder->minQuantizer = encoder->maxQuantizer =
        options.quality ? (best_quality - *options.quality) * AVIF_QUANTIZER_WORST_QUALITY / best_quality
                        : AVIF_QUANTIZER_LOSSLESS;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    avifRWData written{};
    const auto owner = destroyed_by<avifRWDataFree>(&written);
    require(avifEncoderWrite(encoder.get(), stored.get(), &written));
    write_bytes(file, bytes_at(written.data, written.size));
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_avif(std::string_view, const Sink&) {
    lacks("libavif", "libavif-dev", "libavif");
}

void cloom::io::encode_avif(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_avif({}, {});
}

#endif
