#include "drawing/internal/font.hpp"

#ifdef CLOOM_HAS_FREETYPE
#include "base/files.hpp"
#include "base/lru.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"

#include <freetype/freetype.h>

#include <map>
#include <mutex>

namespace cloom::vision {
namespace {

std::filesystem::path utf8_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::u32string characters_of(std::string_view text) try {
    return utf8_path(normalize_text(text)).u32string();
} catch (const std::exception&) {
    refuse("the text is not UTF-8");
}

class FreeTypeFont : public Font {
public:
    FreeTypeFont(const std::filesystem::path& path, int size)
        : name_(path.string()), bytes_(read_file(path, 1U << 28U)) {
        FT_Library library = nullptr;
        if (FT_Init_FreeType(&library) != 0) fail("FreeType cannot start");
        library_.reset(library);
        if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(bytes_.data()),
                               static_cast<FT_Long>(bytes_.size()), 0, &face_) != 0 ||
            !FT_IS_SCALABLE(face_) || FT_Set_Pixel_Sizes(face_, 0, size) != 0)
            refuse_argument("font", "'{}' is no font with outlines, such as a TrueType or an OpenType one",
                            name_);
    }

    Lettering set(std::string_view text) const override {
        const std::scoped_lock lock(mutex_);
        const FT_Size_Metrics& metrics = face_->size->metrics;
        Lettering lettering{{}, 0, pixels(metrics.ascender), -pixels(metrics.descender)};
        FT_Pos pen = 0;
        FT_UInt before = 0;
        int baseline = 0;
        std::size_t runs = 0;
        for (const char32_t character : characters_of(text)) {
            if (character == '\n') {
                baseline += pixels(metrics.height);
                pen = before = 0;
                continue;
            }
            const Glyph& glyph = glyph_for(character);
            FT_Vector kerning{};
            FT_Get_Kerning(face_, before, glyph.index, FT_KERNING_DEFAULT, &kerning);
            pen += kerning.x;
            runs += glyph.runs->size();
            if (runs > 1U << 25U) refuse("a drawing may have 2^25 runs of pixels");
            lettering.letters.push_back({glyph.runs, pixels(pen), baseline});
            pen += glyph.advance;
            before = glyph.index;
            lettering.width = std::max(lettering.width, pixels(pen));
        }
        return lettering;
    }

private:
    struct Glyph {
        FT_UInt index;
        FT_Pos advance;
        std::shared_ptr<const std::vector<Lettering::Run>> runs;
    };

    /// FreeType counts in 64ths.
    static int pixels(FT_Pos length) { return static_cast<int>((length + 32) >> 6); }

    const Glyph& glyph_for(char32_t character) const {
        if (const auto known = glyphs_.find(character); known != glyphs_.end()) return known->second;
        const FT_UInt index = FT_Get_Char_Index(face_, character);
        if (index == 0 || FT_Load_Glyph(face_, index, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0)
            refuse("'{}' has no glyph for U+{:04X}; give another font", name_,
                   static_cast<std::uint32_t>(character));
        const FT_GlyphSlotRec& slot = *face_->glyph;
        const auto runs = std::make_shared<std::vector<Lettering::Run>>();
        const auto width = static_cast<int>(slot.bitmap.width);
        for (int y = 0; std::cmp_less(y, slot.bitmap.rows); ++y) {
            const unsigned char* row = slot.bitmap.buffer + y * slot.bitmap.pitch;
            for (int first = 0, end = 0; first < width; first = end) {
                while (end < width && row[end] == row[first]) ++end;
                if (row[first] != 0)
                    runs->push_back({y - slot.bitmap_top, slot.bitmap_left + first,
                                     slot.bitmap_left + end - 1, row[first]});
            }
        }
        return glyphs_.emplace(character, Glyph{index, slot.advance.x, runs}).first->second;
    }

    std::string name_, bytes_;
    /// It owns the face.
    std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library_{nullptr, FT_Done_FreeType};
    FT_Face face_ = nullptr;
    mutable std::map<char32_t, Glyph> glyphs_;
    mutable std::mutex mutex_;
};

}  // namespace

std::shared_ptr<const Font> Font::open(std::optional<std::string_view> path, int size) {
    static Lru<std::shared_ptr<const Font>> fonts(8);
    static std::mutex mutex;
    // A wheel has its own font, and names it from there.
    static const std::filesystem::path usual = own_folder() / utf8_path(CLOOM_FONT);
    const std::filesystem::path file = path ? utf8_path(*path) : usual;
    if (!path && !std::filesystem::exists(file))
        refuse_argument(
            "font",
            "the default font is not at '{}'; install fonts-dejavu-core, or give a font's file as font",
            CLOOM_FONT);
    // A file that cannot be read gets its message from the reader.
    std::error_code ignored;
    std::string key;
    append_items(key, std::filesystem::absolute(file, ignored).native());
    append_bytes(key, std::filesystem::last_write_time(file, ignored), size);
    const std::scoped_lock lock(mutex);
    return fonts.get(key, [&] { return std::make_shared<const FreeTypeFont>(file, size); });
}

}  // namespace cloom::vision

#else

std::shared_ptr<const cloom::vision::Font> cloom::vision::Font::open(std::optional<std::string_view> /*path*/,
                                                                     int /*size*/) {
    refuse(
        "this cloom was built without FreeType, so it draws no text; install libfreetype-dev and build "
        "again");
}

#endif
