#include "io/metadata/metadata.hpp"

#include <cloom/ops.hpp>

#include <array>

namespace cloom::detail::io {

void settle_orientation(Description& description) {
    Metadata& metadata = description.metadata;
    int& orientation = description.orientation;
    // Some writers put JPEG's marker before the block in other formats too.
    if (metadata.exif.starts_with(exif_magic)) metadata.exif.erase(0, exif_magic.size());
    if (orientation == 0) orientation = exif_orientation(metadata.exif);
    if (orientation == 0) orientation = xmp_orientation(metadata.xmp);
    if (orientation < 1 || orientation > 8) orientation = 1;
    if (metadata.x_dpi == 0) read_exif_resolution(metadata);
    if (!(std::min(metadata.x_dpi, metadata.y_dpi) > 0 &&
          std::max(metadata.x_dpi, metadata.y_dpi) <= finest_resolution))
        metadata.x_dpi = metadata.y_dpi = 0;
    if (swaps_axes(orientation)) std::swap(metadata.x_dpi, metadata.y_dpi);
    reset_exif(metadata.exif, swaps_axes(orientation));
    reset_xmp(metadata.xmp);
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

void describe_orientation(int orientation, FileInfo& info) {
    constexpr std::array phrases{"swaps left and right",     "turns it by a half",
                                 "swaps top and bottom",     "transposes it",
                                 "turns it clockwise",       "transposes it and turns it by a half",
                                 "turns it counterclockwise"};
    if (orientation > 1) info.on_load.emplace_back(phrases.at(orientation - 2));
    if (!swaps_axes(orientation)) return;
    std::swap(info.shape.width, info.shape.height);
    if (info.pixel_aspect > 0) info.pixel_aspect = 1 / info.pixel_aspect;
}

}  // namespace cloom::detail::io
