#pragma once

#include "io/codecs.hpp"

namespace cloom::detail::io {

inline constexpr std::string_view exif_magic{"Exif\0\0", 6};
inline constexpr double inches_in_a_metre = 1 / 0.0254;
/// In pixels per inch. Any format that holds a resolution holds this one, but for JPEG.
inline constexpr double finest_resolution = 1e6;

/// The block in a box of HEIF or JPEG XL, which starts with the distance to it.
inline std::string exif_in_box(std::string_view box) {
    return std::string(part_of(box, 4 + number_in(box.substr(0, 4), std::endian::big)));
}

/// The orientation that an EXIF block or an XMP packet states; 0 if it states none.
int exif_orientation(std::string_view exif);
int xmp_orientation(std::string_view xmp);

/// Finds the orientation, and makes the metadata describe the upright picture.
void settle_orientation(Description& description);

inline bool swaps_axes(int orientation) {
    return orientation >= 5;
}
Image upright(const Image& stored, int orientation);
/// Changes what `info` says of the stored picture into what holds for the upright one.
void describe_orientation(int orientation, FileInfo& info);

/// Marks the block as upright, and takes out its thumbnail, which shows the picture as it was.
void reset_exif(std::string& exif, bool swaps_axes);
void reset_xmp(std::string& xmp);

/// Takes the resolution from the EXIF block, if that states one.
void read_exif_resolution(Metadata& metadata);
/// The EXIF block, if it states a resolution; otherwise a block that adds the resolution to it.
std::string exif_with_resolution(const Metadata& metadata);

/// What the directory at this offset of a TIFF file holds of EXIF, as a block; empty if nothing.
std::string exif_of_tiff(std::string_view file, std::uint64_t directory);
/// The other way. The file is no BigTIFF, and has the byte order of the block.
std::string tiff_with_exif(std::string_view file, std::string_view exif);

/// The names of codes of ITU-T H.273.
ColorTags color_tags(int matrix, int primaries, int transfer);
/// The code for each name of the tags. An empty name has the code for "unspecified". Throws for an unknown
/// one.
struct ColorCodes {
    explicit ColorCodes(const ColorTags& tags);
    int matrix, primaries, transfer;
};

}  // namespace cloom::detail::io
