#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/codecs.hpp"

#ifdef CLOOM_HAS_WEBP

#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace cloom::detail::io {
namespace {

template <auto destroy, class T>
auto destroyed_by(T* object) {
    return std::unique_ptr<T, decltype(destroy)>(object, destroy);
}

WebPData webp_data(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

void require_whole(bool is_whole) {
    if (!is_whole) fail("the WebP is damaged or cut short");
}

/// Empty if there is none.
std::string_view chunk_of(const WebPDemuxer* chunks, const char* name) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(chunks, name, 1, &found);
    return bytes_at(found.chunk.bytes, found.chunk.size);
}

void read_first_frame(const WebPData& data, const View& image) {
    const auto decoder = destroyed_by<WebPAnimDecoderDelete>(WebPAnimDecoderNew(&data, nullptr));
    std::uint8_t* rgba = nullptr;
    int time = 0;
    require_whole(decoder && WebPAnimDecoderGetNext(decoder.get(), &rgba, &time) != 0);
    for (std::int64_t y = 0; y < image.shape.height; ++y) {
        for (std::int64_t x = 0; x < image.shape.width; ++x, rgba += 4)
            std::copy_n(rgba, image.shape.channels, row_of(image, y) + x * image.shape.channels);
    }
}

std::string with_profile(std::string_view picture, std::string_view icc_profile) {
    const WebPData data = webp_data(picture);
    const WebPData profile = webp_data(icc_profile);
    const auto mux = destroyed_by<WebPMuxDelete>(WebPMuxCreate(&data, 0));
    WebPData whole{};
    const auto owner = destroyed_by<WebPDataClear>(&whole);
    if (WebPMuxSetChunk(mux.get(), "ICCP", &profile, 0) != WEBP_MUX_OK ||
        WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK)
        fail("libwebp could not add the colour profile");
    return std::string(bytes_at(whole.bytes, whole.size));
}

}  // namespace

Metadata decode_webp(std::string_view file, const Sink& sink) {
    const WebPData data = webp_data(file);
    const auto chunks = destroyed_by<WebPDemuxDelete>(WebPDemux(&data));
    WebPBitstreamFeatures features{};
    require_whole(chunks && WebPGetFeatures(data.bytes, data.size, &features) == VP8_STATUS_OK);
    sink(Type::u8, {features.width, features.height, features.has_alpha != 0 ? 4 : 3},
         [&](const View& image) {
             if (features.has_animation != 0) return read_first_frame(data, image);
             const std::size_t bytes = image.pitch() * (features.height - 1) + image.row_bytes();
             require_whole((features.has_alpha != 0 ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
                               data.bytes, data.size, row_of(image, 0), bytes,
                               static_cast<int>(image.pitch())) != nullptr);
         });
    return {std::string(chunk_of(chunks.get(), "ICCP")), exif_orientation(chunk_of(chunks.get(), "EXIF"))};
}

void encode_webp(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const Shape& shape = image.shape;
    if (std::max(shape.width, shape.height) > WEBP_MAX_DIMENSION)
        fail("a WebP may be {} pixels a side, but this one is {}x{}", WEBP_MAX_DIMENSION, shape.width,
             shape.height);
    WebPConfig config{};
    WebPPicture picture{};
    WebPMemoryWriter written{};
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) fail("libwebp did not start");
    const auto owners =
        std::pair(destroyed_by<WebPPictureFree>(&picture), destroyed_by<WebPMemoryWriterClear>(&written));
    config.lossless = config.exact = options.quality ? 0 : 1;
    if (options.quality) config.quality = static_cast<float>(*options.quality);
    picture.use_argb = 1;
    picture.width = static_cast<int>(shape.width);
    picture.height = static_cast<int>(shape.height);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &written;
    if (WebPPictureAlloc(&picture) == 0) throw std::bad_alloc();
    const int next = shape.channels > 1 ? 1 : 0;
    for (std::int64_t y = 0; y < shape.height; ++y) {
        for (std::int64_t x = 0; x < shape.width; ++x) {
            const unsigned char* pixel = row_of(image, y) + x * shape.channels;
            const std::uint32_t alpha = shape.channels == 4 ? pixel[3] : 255;
            picture.argb[y * picture.argb_stride + x] =
                alpha << 24U | pixel[0] << 16U | pixel[next] << 8U | pixel[2 * next];
        }
    }
    if (WebPEncode(&config, &picture) == 0)
        fail("libwebp failed with its error {}", static_cast<int>(picture.error_code));
    const std::string_view bytes = bytes_at(written.mem, written.size);
    // A WebP is always in colour, so a gray profile has no place in it.
    if (options.icc_profile.empty() || shape.channels == 1) return write_bytes(file, bytes);
    write_bytes(file, with_profile(bytes, options.icc_profile));
}

}  // namespace cloom::detail::io

#else

cloom::io::Metadata cloom::io::decode_webp(std::string_view, const Sink&) {
    fail("this cloom was built without libwebp");
}

void cloom::io::encode_webp(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_webp({}, {});
}

#endif
