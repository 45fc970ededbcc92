#include "base/fail.hpp"
#include "io/codecs.hpp"

#ifdef CLOOM_HAS_EXIF
#include <libexif/exif-data.h>
#endif

namespace cloom::detail::io {

#ifdef CLOOM_HAS_EXIF

int exif_orientation(std::string_view block) {
    const std::string whole = fmt::format("{}{}", block.starts_with(exif_magic) ? "" : exif_magic, block);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(whole.data()),
                                static_cast<unsigned>(whole.size())),
        exif_data_unref);
    if (!data) throw std::bad_alloc();
    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

#else

// A picture must not come out on its side in silence, so whatever looks like a tag that turns it is refused.
int exif_orientation(std::string_view block) {
    using namespace std::string_literals;
    for (char turn = 2; turn <= 8; ++turn) {
        if (block.find("\x01\x12\0\3\0\0\0\1\0"s + turn) != std::string_view::npos ||
            block.find("\x12\x01\3\0\1\0\0\0"s + turn) != std::string_view::npos)
            fail("it has an EXIF orientation, and this cloom was built without libexif");
    }
    return 1;
}

#endif

}  // namespace cloom::detail::io
