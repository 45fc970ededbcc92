#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/pixels.hpp"

#ifdef CLOOM_HAS_WEBP

#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace cloom::detail::io {
namespace {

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
    copy_channels({rgba, Type::u8, {image.shape.width, image.shape.height, 4}}, image);
}

/// Each chunk is a name and its bytes.
std::string with_chunks(std::string_view picture,
                        const std::vector<std::pair<const char*, std::string_view>>& chunks) {
    const WebPData data = webp_data(picture);
    const auto mux = destroyed_by<WebPMuxDelete>(WebPMuxCreate(&data, 0));
    for (const auto& [name, bytes] : chunks) {
        const WebPData chunk = webp_data(bytes);
        if (WebPMuxSetChunk(mux.get(), name, &chunk, 0) != WEBP_MUX_OK)
            fail("libwebp could not add the {} chunk", name);
    }
    WebPData whole{};
    const auto owner = destroyed_by<WebPDataClear>(&whole);
    if (WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK) fail("libwebp could not add the metadata");
    return std::string(bytes_at(whole.bytes, whole.size));
}

}  // namespace

Description decode_webp(std::string_view file, const Sink& sink) {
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
    const auto chunk = [&](const char* name) { return std::string(chunk_of(chunks.get(), name)); };
    return {.icc_profile = chunk("ICCP"),
            .metadata = {chunk("EXIF"), chunk("XMP ")},
            .frames = WebPDemuxGetI(chunks.get(), WEBP_FF_FRAME_COUNT)};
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
    std::vector<std::pair<const char*, std::string_view>> chunks{{"EXIF", options.metadata.exif},
                                                                 {"XMP ", options.metadata.xmp}};
    // A WebP is always in colour, so a gray profile has no place in it.
    if (shape.channels > 1) chunks.emplace_back("ICCP", options.icc_profile);
    std::erase_if(chunks, [](const auto& chunk) { return chunk.second.empty(); });
    if (chunks.empty()) return write_bytes(file, bytes);
    write_bytes(file, with_chunks(bytes, chunks));
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_webp(std::string_view, const Sink&) {
    lacks("libwebp", "libwebp-dev", "libwebp");
}

void cloom::io::encode_webp(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_webp({}, {});
}

#endif
