#include "io/files.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "io/formats.hpp"
#include "io/metadata/metadata.hpp"
#include "io/video/reader.hpp"

namespace cloom {
namespace detail::io {
namespace {

namespace fs = std::filesystem;

/// Runs a codec, and puts the file's name before what it has to say.
template <class Action>
void naming(std::string_view verb, const fs::path& path, const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        fail("cannot {} '{}': {}", verb, path.string(), error.what());
    }
}

/// Decodes a file into the sink, and fills `info`.
Description decode_file(const fs::path& path, const Sink& sink, FileInfo& info) {
    const FileFormat* format = nullptr;
    const std::string file = read_file(path, longest_file, [&](std::string_view start) {
        format = format_of_content(start);
        if (format == nullptr && !is_cube(start))
            fail("cannot read '{}': {}", path.string(), why_no_picture(start));
    });
    Sink noting{[&](Type type, const Shape& shape, const auto& write) {
                    info.type = type;
                    info.shape = shape;
                    if (sink.provide) sink.provide(type, shape, write);
                },
                sink.options, &info.on_load};
    // An array is as large as its file, so it can spring no surprise.
    if (format == nullptr || format->types.empty() || !sink.provide) noting.options.max_pixels = INT64_MAX;
    Description description;
    naming("read", path,
           [&] { description = (format != nullptr ? format->decode : decode_cube)(file, noting); });
    settle_orientation(description);
    describe_orientation(description.orientation, info);
    if (description.frames > 1)
        info.on_load.push_back(fmt::format("takes one of {} pictures", description.frames));
    info.format = format != nullptr ? format->name : ".cube";
    info.frames = description.frames;
    info.color = description.color;
    info.metadata = description.metadata;
    return description;
}

bool suits(std::string_view icc_profile, const Shape& shape) {
    return has_magic(icc_profile, std::string(16, '?') + (shape.channels < 3 ? "GRAY" : "RGB "));
}

}  // namespace

Loaded load_with_info(const fs::path& path, const LoadOptions& options) {
    std::optional<Image> image;
    const auto provide = [&](Type type, const Shape& shape, const auto& write) {
        image = Image::fill(type, shape, write, options.device ? *options.device : Device());
    };
    FileInfo info;
    Description description = decode_file(path, {provide, options}, info);
    return {{upright(image.value(), description.orientation), std::move(description.icc_profile)},
            std::move(info)};
}

void check_quality(std::optional<int> quality) {
    if (quality && (*quality < 1 || *quality > 100)) refuse("quality must be 1 to 100, but is {}", *quality);
}

void check_saving(const Image& image, const fs::path& path, const SaveOptions& options) {
    const FileFormat& format = format_to_write(path);
    const auto cannot_hold = [&](std::string_view what, std::string_view cure) {
        refuse("cannot write '{}': {} cannot hold {}; {}", path.string(), format.name, what, cure);
    };
    const Metadata& metadata = options.metadata;
    check_quality(options.quality);
    for (const double dpi : {metadata.x_dpi, metadata.y_dpi}) {
        if (!(dpi >= 0 && dpi <= finest_resolution))
            refuse("a resolution must be 0 to {} pixels per inch, but is {}", finest_resolution, dpi);
    }
    if ((format.holds & FileFormat::exif_and_xmp) == 0 && !(metadata.exif.empty() && metadata.xmp.empty()))
        cannot_hold("EXIF or XMP", "write .png or .tif, or leave the metadata out");
    if (format.types.empty()) return;
    const Shape& shape = image.shape();
    const bool holds_channels = std::ranges::count(format.channels, shape.channels) != 0;
    if (shape.batch != 1 || shape.is_plain_tensor() || shape.height == 0 ||
        (shape.channels == 2 && !holds_channels))
        cannot_hold(describe(shape), "write .npy");
    if (std::ranges::count(format.types, image.type()) == 0)
        cannot_hold(name_of(image.type()),
                    fmt::format("end with convert({}), with a scale if need be, or write .npy",
                                name_of(format.types.front())));
    if (!holds_channels)
        cannot_hold(shape.channels == 4 ? "alpha" : shape.channels == 3 ? "colour" : "gray", "write .png");
}

void save_draft(const Image& image, Draft& draft, const SaveOptions& options) {
    const FileFormat& format = format_to_write(draft.path());
    SaveOptions kept = options;
    Metadata& metadata = kept.metadata;
    if (!suits(kept.icc_profile, image.shape())) kept.icc_profile.clear();
    if (metadata.exif.starts_with(exif_magic)) metadata.exif.erase(0, exif_magic.size());
    if (metadata.x_dpi == 0 || metadata.y_dpi == 0) metadata.x_dpi = metadata.y_dpi = 0;
    if (format.holds == FileFormat::exif_and_xmp && metadata.x_dpi > 0)
        metadata.exif = exif_with_resolution(metadata);
    image.view([&](const ConstView& view) {
        naming("write", draft.path(), [&] { format.encode(view, kept, draft.file()); });
    });
    draft.flush();
}

}  // namespace detail::io

Photo load_photo(const std::filesystem::path& path, const LoadOptions& options) {
    return io::load_with_info(path, options).photo;
}

Image load(const std::filesystem::path& path, const LoadOptions& options) {
    return load_photo(path, options).image;
}

FileInfo file_info(const std::filesystem::path& path, const LoadOptions& options) {
    if (io::is_video_file(path)) return io::FrameReader(path, {.max_pixels = INT64_MAX}).info();
    FileInfo info;
    io::decode_file(path, {{}, options}, info);
    return info;
}

void save(const Image& image, const std::filesystem::path& path, const SaveOptions& options) {
    io::check_saving(image, path, options);
    Draft draft(path);
    io::save_draft(image, draft, options);
    draft.commit();
}

}  // namespace cloom
