#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/metadata/metadata.hpp"
#include "io/pixels.hpp"

#ifdef CLOOM_HAS_HEIC

#include <libheif/heif.h>

namespace cloom::detail::io {
namespace {

/// It loads libheif's plugins. They stay until the process ends.
heif_context* new_heif_context() {
    [[maybe_unused]] static const heif_error started = heif_init(nullptr);
    return heif_context_alloc();
}

void require_read(const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    const bool is_damage =
        (error.code == heif_error_Invalid_input || error.code == heif_error_Decoder_plugin_error) &&
        error.subcode != heif_suberror_Security_limit_exceeded;
    fail("{}: {}", is_damage ? "the HEIC is damaged or cut short" : "libheif does not read this kind of file",
         error.message);
}

void require_written(const heif_error& error) {
    if (error.code != heif_error_Ok) fail("libheif failed: {}", error.message);
}

heif_chroma interleaved(Type type, bool has_alpha) {
    if (type == Type::u8) return has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    return has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
}

View pixels_of(heif_image* image, Type type, int channels) {
    int stride = 0;
    void* data = heif_image_get_plane(image, heif_channel_interleaved, &stride);
    return {data,
            type,
            {heif_image_get_width(image, heif_channel_interleaved),
             heif_image_get_height(image, heif_channel_interleaved), channels},
            static_cast<std::size_t>(stride)};
}

Description description_of_heic(const heif_image_handle* handle) {
    // libheif turns the picture as the file says, and the standard lets EXIF have no say.
    Description description{std::string(heif_image_handle_get_raw_color_profile_size(handle), '\0'), {}, 1};
    if (!description.icc_profile.empty())
        require_read(heif_image_handle_get_raw_color_profile(handle, description.icc_profile.data()));
    if (heif_color_profile_nclx* tags = nullptr;
        heif_image_handle_get_nclx_color_profile(handle, &tags).code == heif_error_Ok) {
        const auto owner = destroyed_by<heif_nclx_color_profile_free>(tags);
        description.color =
            color_tags(tags->matrix_coefficients, tags->color_primaries, tags->transfer_characteristics);
        description.color.range = tags->full_range_flag != 0 ? "full" : "limited";
    }
    std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, ids.data(),
                                                     static_cast<int>(ids.size()));
    for (const heif_item_id id : ids) {
        std::string block(heif_image_handle_get_metadata_size(handle, id), '\0');
        require_read(heif_image_handle_get_metadata(handle, id, block.data()));
        if (std::string_view(heif_image_handle_get_metadata_type(handle, id)) == "Exif")
            description.metadata.exif = exif_in_box(block);
        if (std::string_view(heif_image_handle_get_metadata_content_type(handle, id)) ==
            "application/rdf+xml")
            description.metadata.xmp = block;
    }
    return description;
}

}  // namespace

Description decode_heic(std::string_view file, const Sink& sink) {
    const auto context = destroyed_by<heif_context_free>(new_heif_context());
    require_read(
        heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));
    heif_image_handle* handle = nullptr;
    require_read(heif_context_get_primary_image_handle(context.get(), &handle));
    const auto handle_owner = destroyed_by<heif_image_handle_release>(handle);
    const int bits = heif_image_handle_get_luma_bits_per_pixel(handle);
    const bool has_alpha = heif_image_handle_has_alpha_channel(handle) != 0;
    const Shape shape{heif_image_handle_get_width(handle), heif_image_handle_get_height(handle),
                      has_alpha ? 4 : 3};
    const auto write = [&](const View& image) {
        if (heif_have_decoder_for_format(heif_compression_HEVC) == 0)
            fail("this libheif has no HEVC decoder; install libheif-plugin-libde265");
        heif_image* decoded = nullptr;
        require_read(heif_decode_image(handle, &decoded, heif_colorspace_RGB,
                                       interleaved(image.type, has_alpha), nullptr));
        const auto owner = destroyed_by<heif_image_release>(decoded);
        const View pixels = pixels_of(decoded, image.type, shape.channels);
        if (pixels.shape != shape) fail("the HEIC is damaged: its header does not describe its pixels");
        copy_channels(pixels, image);
    };
    sink(bits > 8 ? Type::u16 : Type::u8, shape, write,
         {.bits = bits, .is_premultiplied = heif_image_handle_is_premultiplied_alpha(handle) != 0});
    Description description = description_of_heic(handle);
    description.frames = heif_context_get_number_of_top_level_images(context.get());
    return description;
}

void encode_heic(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    constexpr int deepest = 10, usual_quality = 95;
    const auto context = destroyed_by<heif_context_free>(new_heif_context());
    if (heif_have_encoder_for_format(heif_compression_HEVC) == 0)
        fail("this libheif has no HEVC encoder; install libheif-plugin-x265");
    heif_encoder* encoder = nullptr;
    require_written(heif_context_get_encoder_for_format(context.get(), heif_compression_HEVC, &encoder));
    const auto encoder_owner = destroyed_by<heif_encoder_release>(encoder);
    require_written(heif_encoder_set_lossy_quality(encoder, options.quality.value_or(usual_quality)));
    const auto width = static_cast<int>(image.shape.width), height = static_cast<int>(image.shape.height);
    const int channels = std::max(image.shape.channels, 3), bits = image.type == Type::u8 ? 8 : deepest;
    heif_image* stored = nullptr;
    require_written(heif_image_create(width, height, heif_colorspace_RGB,
                                      interleaved(image.type, channels == 4), &stored));
    const auto image_owner = destroyed_by<heif_image_release>(stored);
    require_written(heif_image_add_plane(stored, heif_channel_interleaved, width, height, bits));
    const View pixels = pixels_of(stored, image.type, channels);
    copy_channels(image, pixels);
    if (bits > 8) scale_samples(pixels, white_of_bits(bits) / white_of(image.type));
    // It is written in colour, so a gray profile has no place in it.
    if (const std::string& profile = options.icc_profile; !profile.empty() && image.shape.channels > 1)
        require_written(heif_image_set_raw_color_profile(stored, "prof", profile.data(), profile.size()));
    const ColorCodes codes(options.color);
    const auto tags = destroyed_by<heif_nclx_color_profile_free>(heif_nclx_color_profile_alloc());
    require_written(
        heif_nclx_color_profile_set_color_primaries(tags.get(), static_cast<std::uint16_t>(codes.primaries)));
    require_written(heif_nclx_color_profile_set_transfer_characteristics(
        tags.get(), static_cast<std::uint16_t>(codes.transfer)));
    require_written(heif_image_set_nclx_color_profile(stored, tags.get()));
    const auto settings = destroyed_by<heif_encoding_options_free>(heif_encoding_options_alloc());
    settings->output_nclx_profile = tags.get();
    settings->macOS_compatibility_workaround_no_nclx_profile =
        options.color.primaries.empty() && options.color.transfer.empty() ? 1 : 0;
    heif_image_handle* handle = nullptr;
    require_written(heif_context_encode_image(context.get(), stored, encoder, settings.get(), &handle));
    const auto handle_owner = destroyed_by<heif_image_handle_release>(handle);
    for (const auto& [add, bytes] : {std::pair(&heif_context_add_exif_metadata, &options.metadata.exif),
                                     {&heif_context_add_XMP_metadata, &options.metadata.xmp}}) {
        if (!bytes->empty())
            require_written(add(context.get(), handle, bytes->data(), static_cast<int>(bytes->size())));
    }
    heif_writer writer{1, [](heif_context*, const void* data, std::size_t size, void* target) {
                           write_bytes(static_cast<std::FILE*>(target), bytes_at(data, size));
                           return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                       }};
    require_written(heif_context_write(context.get(), &writer, file));
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_heic(std::string_view, const Sink&) {
    lacks("libheif", "libheif-dev", "libheif");
}

void cloom::io::encode_heic(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_heic({}, {});
}

#endif
