#include "base/fail.hpp"
#include "base/files.hpp"
#include "io/codecs/palette.hpp"
#include "io/formats.hpp"

#ifdef CLOOM_HAS_GIF

#include <gif_lib.h>

namespace cloom::detail::io {
namespace {

/// The first frame of a file.
class GifReader {
public:
    explicit GifReader(std::string_view file) : rest_(file) {
        int error = 0;
        gif_.reset(DGifOpen(&rest_, read, &error));
        if (!gif_) damaged(error);
        GifRecordType record = UNDEFINED_RECORD_TYPE;
        for (require(DGifGetRecordType(gif_.get(), &record)); record == EXTENSION_RECORD_TYPE;
             require(DGifGetRecordType(gif_.get(), &record)))
            read_extension();
        if (record != IMAGE_DESC_RECORD_TYPE) fail("the GIF holds no picture");
        require(DGifGetImageDesc(gif_.get()));
        palette_ = frame().ColorMap != nullptr ? frame().ColorMap : gif_->SColorMap;
        if (palette_ == nullptr) fail("the GIF has no palette");
    }

    /// As in browsers, the canvas grows to hold the frame.
    Shape canvas() const {
        return {std::max(gif_->SWidth, frame().Left + frame().Width),
                std::max(gif_->SHeight, frame().Top + frame().Height), 3};
    }

    /// Says whether any pixel of the canvas is transparent. Many files name a transparent colour and never
    /// use it.
    bool read_indices() {
        const auto width = static_cast<std::size_t>(frame().Width);
        for (int y = 0; y < frame().Height && width > 0; ++y) {
            indices_.resize(indices_.size() + width);
            require(DGifGetLine(gif_.get(), &indices_[y * width], frame().Width));
        }
        return std::ssize(indices_) < canvas().width * canvas().height ||
               std::ranges::count(indices_, control_.TransparentColor) > 0;
    }

    void paint(const View& image) const {
        for (std::int64_t y = 0; y < image.shape.height; ++y)
            std::fill_n(row_of(image, y), image.row_bytes(), 0);
        auto index = indices_.begin();
        const auto paint_rows = [&](int first, int step) {
            for (int y = first; y < frame().Height; y += step) {
                unsigned char* pixel = row_of(image, frame().Top + y) + frame().Left * image.shape.channels;
                for (int x = 0; x < frame().Width; ++x, ++index, pixel += image.shape.channels) {
                    const GifColorType colour =
                        *index < palette_->ColorCount ? palette_->Colors[*index] : GifColorType{};
                    std::ranges::copy(Colour{colour.Red, colour.Green, colour.Blue}, pixel);
                    if (image.shape.channels == 4) pixel[3] = *index == control_.TransparentColor ? 0 : 255;
                }
            }
        };
        if (!frame().Interlace) return paint_rows(0, 1);
        for (const auto& [first, step] : {std::pair(0, 8), {4, 8}, {2, 4}, {1, 2}}) paint_rows(first, step);
    }

private:
    struct Close {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    static int read(GifFileType* gif, GifByteType* target, int count) {
        auto& rest = *static_cast<std::string_view*>(gif->UserData);
        const std::size_t taken = rest.copy(reinterpret_cast<char*>(target), static_cast<std::size_t>(count));
        rest.remove_prefix(taken);
        return static_cast<int>(taken);
    }

    [[noreturn]] void damaged(int error) const {
        const char* reason = GifErrorString(error);
        fail("the GIF is damaged: {}", rest_.empty() || reason == nullptr ? "it is cut short" : reason);
    }
    void require(int status) const {
        if (status != GIF_OK) damaged(gif_->Error);
    }
    const GifImageDesc& frame() const { return gif_->Image; }

    void read_extension() {
        int code = 0;
        GifByteType* block = nullptr;
        require(DGifGetExtension(gif_.get(), &code, &block));
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr)
            DGifExtensionToGCB(block[0], block + 1, &control_);
        while (block != nullptr) require(DGifGetExtensionNext(gif_.get(), &block));
    }

    std::string_view rest_;
    std::unique_ptr<GifFileType, Close> gif_;
    const ColorMapObject* palette_ = nullptr;
    GraphicsControlBlock control_{DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
    std::vector<GifPixelType> indices_;
};

/// Calls `use` with the colour of each pixel of a row, and its alpha.
template <class Use>
void for_each_colour(const ConstView& image, std::int64_t y, const Use& use) {
    const int channels = image.shape.channels, next = channels > 1 ? 1 : 0;
    const unsigned char* pixel = row_of(image, y);
    for (std::int64_t x = 0; x < image.shape.width; ++x, pixel += channels)
        use(Colour{pixel[0], pixel[next], pixel[2 * next]}, channels == 4 ? pixel[3] : 255);
}

}  // namespace

Description decode_gif(std::string_view file, const Sink& sink) {
    GifReader reader(file);
    Shape shape = reader.canvas();
    sink.admit(shape);
    if (reader.read_indices()) shape.channels = 4;
    sink.note("looks the colours up in its palette");
    sink(Type::u8, shape, [&](const View& image) { reader.paint(image); });
    return {.frames = frames_in_gif(file)};
}

void encode_gif(const ConstView& image, const SaveOptions&, std::FILE* file) {
    constexpr int longest_side = 65535, most_colours = 256;
    if (std::max(image.shape.width, image.shape.height) > longest_side)
        fail("a GIF may be {} pixels a side, but this one is {}x{}", longest_side, image.shape.width,
             image.shape.height);
    const auto width = static_cast<int>(image.shape.width), height = static_cast<int>(image.shape.height);
    Palette palette;
    std::optional<Colour> transparent;
    for (int y = 0; y < height; ++y) {
        for_each_colour(image, y, [&](const Colour& colour, int alpha) {
            if (alpha != 0 && alpha != 255)
                fail("GIF cannot hold partly transparent pixels; write .png or .webp");
            if (alpha == 0) transparent = colour;
            if (alpha != 0) palette.count(colour);
        });
    }
    std::vector<Colour> colours = palette.choose(transparent ? most_colours - 1 : most_colours);
    const auto clear = static_cast<GifPixelType>(colours.size());
    if (transparent) colours.push_back(*transparent);
    const auto map = destroyed_by<GifFreeMapObject>(
        GifMakeMapObject(1 << GifBitSize(static_cast<int>(colours.size())), nullptr));
    const auto put = [](GifFileType* gif, const GifByteType* bytes, int count) {
        write_bytes(static_cast<std::FILE*>(gif->UserData), bytes_at(bytes, static_cast<std::size_t>(count)));
        return count;
    };
    const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(file, put, nullptr), close);
    if (!map || !gif) throw std::bad_alloc();
    const auto require = [&](int status) {
        if (status != GIF_OK) fail("giflib failed with its error {}", gif->Error);
    };
    std::ranges::transform(colours, map->Colors,
                           [](const Colour& c) { return GifColorType{c[0], c[1], c[2]}; });
    EGifSetGifVersion(gif.get(), true);
    require(EGifPutScreenDesc(gif.get(), width, height, 8, 0, map.get()));
    const GraphicsControlBlock control{DISPOSAL_UNSPECIFIED, false, 0, clear};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    if (transparent) require(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    require(EGifPutImageDesc(gif.get(), 0, 0, width, height, false, nullptr));
    for (int y = 0; y < height; ++y) {
        std::vector<GifPixelType> row;
        for_each_colour(image, y, [&](const Colour& colour, int alpha) {
            row.push_back(alpha == 0 ? clear : palette.index_of(colour));
        });
        require(EGifPutLine(gif.get(), row.data(), width));
    }
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_gif(std::string_view, const Sink&) {
    lacks("giflib", "libgif-dev", "giflib");
}

void cloom::io::encode_gif(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_gif({}, {});
}

#endif
