#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"

#include <cloom/io.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace cloom {
namespace {

constexpr std::size_t longest_file = std::size_t{1} << 31U;
constexpr std::int64_t most_pixels = std::int64_t{1} << 30;

struct Codec {
    std::string_view name;
    std::string_view magic;
    std::vector<std::string_view> extensions;
    /// Empty for a format that holds any array.
    std::vector<Type> types;
    bool holds_alpha;
    void (*decode)(std::string_view, const io::Sink&);
    void (*encode)(const ConstView&, std::FILE*);
};

const std::array<Codec, 3>& codecs() {
    static const std::array<Codec, 3> all{{
        {"PNG", "\x89PNG", {".png"}, {Type::u8, Type::u16}, true, io::decode_png, io::encode_png},
        {"JPEG", "\xff\xd8\xff", {".jpg", ".jpeg"}, {Type::u8}, false, io::decode_jpeg, io::encode_jpeg},
        {".npy", io::npy_magic, {".npy"}, {}, true, io::decode_npy, io::encode_npy},
    }};
    return all;
}

const Codec& codec_for(const Image& image, const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    const auto* const codec = std::ranges::find_if(
        codecs(), [&](const Codec& each) { return std::ranges::count(each.extensions, extension) != 0; });
    const auto cannot = [&](const std::string& reason) {
        refuse("cannot write '{}': {}", path.string(), reason);
    };
    if (codec == codecs().end()) cannot("its name must end in .png, .jpg, .jpeg or .npy");
    if (codec->types.empty()) return *codec;
    const Shape& shape = image.shape();
    if (shape.batch != 1 || shape.channels == 2)
        cannot(fmt::format("{} cannot hold {}; write .npy", codec->name, describe(shape)));
    if (std::ranges::count(codec->types, image.type()) == 0)
        cannot(fmt::format("{} cannot hold {}; end with convert(u8), with a scale if need be, or write .npy",
                           codec->name, name_of(image.type())));
    if (shape.channels == 4 && !codec->holds_alpha)
        cannot(fmt::format("{} cannot hold alpha; write .png", codec->name));
    return *codec;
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

}  // namespace

Image load(const std::filesystem::path& path, const Device& device) {
    const std::string file = read_file(path, longest_file);
    std::optional<Image> image;
    naming("read", path, [&] {
        const auto* const codec =
            std::ranges::find_if(codecs(), [&](const Codec& each) { return file.starts_with(each.magic); });
        const bool is_known = codec != codecs().end();
        if (!is_known && !io::is_cube(file))
            fail("{}", file.empty() ? "it is empty" : "it is not a PNG, JPEG, .npy or .cube file");
        (is_known ? codec->decode : io::decode_cube)(
            file, [&](Type type, const Shape& shape, const auto& write) {
                if (is_known && !codec->types.empty() && shape.width * shape.height > most_pixels)
                    fail("a picture may have {} pixels, but this one is {}", most_pixels, describe(shape));
                image = Image::fill(type, shape, write, device);
            });
    });
    return std::move(image).value();
}

void save(const Image& image, const std::filesystem::path& path) {
    const Codec& codec = codec_for(image, path);
    image.view([&](const ConstView& view) {
        replace_file(path,
                     [&](std::FILE* file) { naming("write", path, [&] { codec.encode(view, file); }); });
    });
}

}  // namespace cloom
