#include "io/tiff/file.hpp"

#ifdef CLOOM_HAS_TIFF

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "io/metadata/ifd.hpp"
#include "io/metadata/metadata.hpp"

namespace cloom::detail::io {

void encode_tiff(const ConstView& image, const SaveOptions& options, std::FILE* file) {
    const Shape& shape = image.shape;
    const Metadata& metadata = options.metadata;
    const bool is_big = static_cast<std::uint64_t>(shape.samples()) * size_of(image.type) >= 1U << 31U;
    if (is_big && !metadata.exif.empty())
        fail("cloom stores no EXIF in a TIFF of 2 GiB or more; leave the metadata out");
    // EXIF's fields are copied as they are, so the file takes their byte order.
    const Tiff tiff("", is_big ? "w8" : IfdReader(metadata.exif).order() == std::endian::big ? "wb" : "wl");
    tiff.set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(shape.width));
    tiff.set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(shape.height));
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, shape.channels);
    tiff.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size_of(image.type)));
    tiff.set(TIFFTAG_SAMPLEFORMAT, is_float(image.type)        ? SAMPLEFORMAT_IEEEFP
                                   : lowest_of(image.type) < 0 ? SAMPLEFORMAT_INT
                                                               : SAMPLEFORMAT_UINT);
    tiff.set(TIFFTAG_PHOTOMETRIC, shape.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    // Noise grows under LZW, as the low bits of a float are.
    tiff.set(TIFFTAG_COMPRESSION, size_of(image.type) <= 2 ? COMPRESSION_LZW : COMPRESSION_NONE);
    if (size_of(image.type) <= 2 && !is_float(image.type)) tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    tiff.set(TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff.get(), 0));
    const std::uint16_t last_channel = shape.channels == 4 ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    if (shape.channels % 2 == 0) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &last_channel);
    const auto set_bytes = [&](ttag_t tag, const std::string& bytes) {
        if (!bytes.empty()) tiff.set(tag, static_cast<std::uint32_t>(bytes.size()), bytes.data());
    };
    set_bytes(TIFFTAG_ICCPROFILE, options.icc_profile);
    set_bytes(TIFFTAG_XMLPACKET, metadata.xmp);
    if (metadata.x_dpi > 0) {
        tiff.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        tiff.set(TIFFTAG_XRESOLUTION, metadata.x_dpi);
        tiff.set(TIFFTAG_YRESOLUTION, metadata.y_dpi);
    }
    for (std::int64_t y = 0; y < shape.height; ++y) {
        // The predictor changes the row that it is given.
        std::string row(bytes_at(row_of(image, y), image.row_bytes()));
        tiff.require(TIFFWriteScanline(tiff.get(), row.data(), static_cast<std::uint32_t>(y), 0) >= 0);
    }
    tiff.require(TIFFFlush(tiff.get()) != 0);
    if (metadata.exif.empty()) return write_bytes(file, tiff.content());
    write_bytes(file, tiff_with_exif(tiff.content(), metadata.exif));
}

}  // namespace cloom::detail::io

#else

void cloom::io::encode_tiff(const ConstView&, const SaveOptions&, std::FILE*) {
    decode_tiff({}, {});
}

#endif
