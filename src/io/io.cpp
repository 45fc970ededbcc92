#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/shape.hpp"
#include "io/formats.hpp"

#include <cloom/ops.hpp>

namespace cloom {
namespace {

constexpr std::size_t longest_file = std::size_t{1} << 31U;

void check_fit(const Image& image, const io::FileFormat& format, const std::filesystem::path& path) {
    const auto cannot_hold = [&](std::string_view what, std::string_view cure) {
        refuse("cannot write '{}': {} cannot hold {}; {}", path.string(), format.name, what, cure);
    };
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

/// Runs a codec, and puts the file's name before what it has to say.
template <class Action>
void naming(std::string_view verb, const std::filesystem::path& path, const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        fail("cannot {} '{}': {}", verb, path.string(), error.what());
    }
}

Image upright(const Image& stored, int orientation) {
    switch (orientation) {
        case 2: return flip(stored, 1);
        case 3: return flip(stored, -1);
        case 4: return flip(stored, 0);
        case 5: return transpose(stored);
        case 6: return rotate(stored, Rotation::clockwise);
        case 7: return flip(transpose(stored), -1);
        case 8: return rotate(stored, Rotation::counterclockwise);
        default: return stored;
    }
}

bool suits(std::string_view icc_profile, const Shape& shape) {
    return io::has_magic(icc_profile, std::string(16, '?') + (shape.channels < 3 ? "GRAY" : "RGB "));
}

}  // namespace

void io::Sink::admit(const Shape& shape) const {
    if (shape.height > 0 && shape.width > options.max_pixels / shape.height)
        fail(
            "a picture may have {} pixels, but this one is {}x{}; --max-pixels, or max_pixels, raises the "
            "limit",
            options.max_pixels, shape.width, shape.height);
}

Photo load_photo(const std::filesystem::path& path, const LoadOptions& options) {
    const std::string file = read_file(path, longest_file);
    std::optional<Image> image;
    io::Metadata metadata;
    naming("read", path, [&] {
        const io::FileFormat* format = io::format_of_content(file);
        if (format == nullptr && !io::is_cube(file))
            fail("{}", file.empty() ? "it is empty"
                                    : "it is not a PNG, JPEG, TIFF, WebP, BMP, PNM, .npy or .cube file");
        io::Sink sink{[&](Type type, const Shape& shape, const auto& write) {
                          image =
                              Image::fill(type, shape, write, options.device ? *options.device : Device());
                      },
                      options};
        // An array is as large as its file, so it can spring no surprise.
        if (format == nullptr || format->types.empty()) sink.options.max_pixels = INT64_MAX;
        metadata = (format != nullptr ? format->decode : io::decode_cube)(file, sink);
    });
    return {upright(image.value(), metadata.orientation), std::move(metadata.icc_profile)};
}

Image load(const std::filesystem::path& path, const LoadOptions& options) {
    return load_photo(path, options).image;
}

void save(const Image& image, const std::filesystem::path& path, const SaveOptions& options) {
    const io::FileFormat& format = io::format_to_write(path);
    check_fit(image, format, path);
    if (options.quality && (*options.quality < 1 || *options.quality > 100))
        refuse("quality must be 1 to 100, but is {}", *options.quality);
    const SaveOptions kept{options.quality,
                           suits(options.icc_profile, image.shape()) ? options.icc_profile : ""};
    image.view([&](const ConstView& view) {
        replace_file(
            path, [&](std::FILE* file) { naming("write", path, [&] { format.encode(view, kept, file); }); });
    });
}

}  // namespace cloom
