#include "io/tiff/colours.hpp"

#ifdef CLOOM_HAS_TIFF

#include "base/fail.hpp"
#include "io/metadata/metadata.hpp"

namespace cloom::detail::io {
namespace {

bool is_full_size(const Tiff& tiff) {
    return (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
}

/// Where the pages lie: the directories that are no reduced copy and no mask. A camera puts its picture in a
/// directory below that of its thumbnail.
std::vector<toff_t> pages_in(const Tiff& tiff) {
    std::vector<toff_t> pages, below;
    do {
        std::uint16_t count = 0;
        const toff_t* offsets = nullptr;
        if (is_full_size(tiff))
            pages.push_back(TIFFCurrentDirOffset(tiff.get()));
        else if (below.empty() && TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0)
            below.assign(offsets, offsets + count);
    } while (TIFFReadDirectory(tiff.get()) != 0);
    for (const toff_t offset : below) {
        if (pages.empty() && TIFFSetSubDirectory(tiff.get(), offset) != 0 && is_full_size(tiff))
            pages.push_back(offset);
    }
    return pages;
}

/// Adds what the current directory states.
void describe_directory(const Tiff& tiff, Description& description) {
    const auto read_bytes = [&](ttag_t tag, std::string& bytes) {
        std::uint32_t size = 0;
        const void* data = nullptr;
        if (TIFFGetField(tiff.get(), tag, &size, &data) != 0) bytes = bytes_at(data, size);
    };
    Metadata& metadata = description.metadata;
    read_bytes(TIFFTAG_ICCPROFILE, description.icc_profile);
    read_bytes(TIFFTAG_XMLPACKET, metadata.xmp);
    if (std::uint16_t orientation = 0; TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &orientation) != 0)
        description.orientation = orientation;
    if (std::string exif = exif_of_tiff(tiff.content(), TIFFCurrentDirOffset(tiff.get()));
        exif.size() > metadata.exif.size())
        metadata.exif = std::move(exif);
    const int unit = tiff.short_field(TIFFTAG_RESOLUTIONUNIT);
    const double scale = unit == RESUNIT_INCH ? 1 : unit == RESUNIT_CENTIMETER ? 100 / inches_in_a_metre : 0;
    metadata.x_dpi = scale * tiff.field<float>(TIFFTAG_XRESOLUTION);
    metadata.y_dpi = scale * tiff.field<float>(TIFFTAG_YRESOLUTION);
}

}  // namespace

Description decode_tiff(std::string_view file, const Sink& sink) {
    const std::vector<toff_t> pages = pages_in(Tiff(file, "r"));
    Tiff tiff(file, "r");
    Description description{.frames = std::max<std::int64_t>(std::ssize(pages), 1)};
    describe_directory(tiff, description);
    if (!pages.empty() && pages.front() != TIFFCurrentDirOffset(tiff.get())) {
        tiff.require(TIFFSetSubDirectory(tiff.get(), pages.front()) != 0);
        describe_directory(tiff, description);
        sink.note("passes over a reduced copy");
    }
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0)
        fail("the TIFF has compression {}, which this libtiff does not decode", compression);
    read_tiff_picture(tiff, sink);
    return description;
}

}  // namespace cloom::detail::io

#else

cloom::io::Description cloom::io::decode_tiff(std::string_view, const Sink&) {
    lacks("libtiff 4.5", "libtiff-dev", "libtiff");
}

#endif
