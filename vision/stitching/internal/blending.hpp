#pragma once

#include "stitching/internal/surface.hpp"

namespace cloom::vision {

/// An RGBA picture on a surface.
struct Piece {
    Image picture;
    Region region;
    /// Its colours are multiplied by this.
    double gain = 1;
};

/// Says which piece each place takes.
struct SeamMap {
    /// The index of a piece, in u8. Its top left corner is that of all the pieces together.
    Image owners;
    /// Its pixels for each of theirs.
    double scale;
};

/// The pieces of an operator's arguments.
std::vector<Piece> pieces_at(const std::vector<Image>& pictures, const ImageOrNumbers& corners);

Region union_of(const std::vector<Piece>& pieces);

/// These two give u8 with 1 or 3 channels.
Image feathered(const std::vector<Piece>& pieces, double sharpness, int channels);
Image blended_in_bands(const std::vector<Piece>& pieces, int bands, const std::optional<SeamMap>& seams,
                       int channels);

}  // namespace cloom::vision
