#include "base/fail.hpp"
#include "base/shape.hpp"
#include "json.hpp"
#include "model_info.hpp"
#include "video.hpp"

namespace cloom::cli {
namespace {

FileInfo info_of(const std::string& file, const Options& options) {
    if (!is_video(file, options)) return file_info(file, options.loading);
    VideoReadOptions reading = video_reading(options);
    reading.max_pixels = INT64_MAX;
    return VideoReader(file, reading).info();
}

std::vector<std::pair<std::string, std::string>> named_tags(const ColorTags& tags) {
    return {{"matrix", tags.matrix},
            {"range", tags.range},
            {"primaries", tags.primaries},
            {"transfer", tags.transfer}};
}

/// What the file does not say is null.
Json json_of(const std::string& file, const FileInfo& info) {
    const auto known = [](auto number) { return number > 0 ? Json(number) : Json(); };
    const Metadata& metadata = info.metadata;
    Json color;
    for (const auto& [name, tag] : named_tags(info.color)) color[name] = tag.empty() ? Json() : Json(tag);
    return {{"file", file},
            {"format", info.format},
            {"width", info.shape.width},
            {"height", info.shape.height},
            {"channels", info.shape.channels},
            {"type", name_of(info.type)},
            {"shape", info.shape.dims()},
            {"frames", known(info.frames)},
            {"rate", known(info.rate)},
            {"pixel_aspect", known(info.pixel_aspect)},
            {"color", color},
            {"x_dpi", known(metadata.x_dpi)},
            {"y_dpi", known(metadata.y_dpi)},
            {"exif", !metadata.exif.empty()},
            {"xmp", !metadata.xmp.empty()},
            {"on_load", info.on_load}};
}

void print_info(const std::string& file, const FileInfo& info) {
    const Metadata& metadata = info.metadata;
    fmt::print("{}: {}, {}, {}\n", file, info.format, describe(info.shape), name_of(info.type));
    if (info.frames > 1 || (info.rate > 0 && info.frames > 0)) fmt::print("  frames: {}\n", info.frames);
    if (info.rate > 0) fmt::print("  rate: {:.5g} frames a second\n", info.rate);
    if (info.pixel_aspect > 0 && info.pixel_aspect != 1)
        fmt::print("  pixel aspect: {:.5g}\n", info.pixel_aspect);
    for (const auto& [name, tag] : named_tags(info.color)) {
        if (!tag.empty()) fmt::print("  {}: {}\n", name, tag);
    }
    if (metadata.x_dpi > 0)
        fmt::print("  resolution: {:.5g}x{:.5g} pixels per inch\n", metadata.x_dpi, metadata.y_dpi);
    if (!metadata.exif.empty()) fmt::print("  EXIF: {} bytes\n", metadata.exif.size());
    if (!metadata.xmp.empty()) fmt::print("  XMP: {} bytes\n", metadata.xmp.size());
    for (const std::string& phrase : info.on_load) fmt::print("  on load: {}\n", phrase);
}

}  // namespace

void describe_files(const Options& options) {
    Json files = Json::array();
    std::size_t failures = 0;
    for (const std::string& file : options.operands) {
        try {
            if (options.json)
                files.push_back(names_model(file) ? model_as_json(file)
                                                  : json_of(file, info_of(file, options)));
            else
                names_model(file) ? print_model(file) : print_info(file, info_of(file, options));
        } catch (const UsageError&) {
            throw;
        } catch (const Error& error) {
            if (options.operands.size() == 1) throw;
            fmt::print(stderr, "cloom: {}\n", error.what());
            ++failures;
        }
    }
    if (options.json) print_json(files);
    if (failures > 0) fail("{} of {} files could not be read", failures, options.operands.size());
}

}  // namespace cloom::cli
