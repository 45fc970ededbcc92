#include "stitching/internal/blending.hpp"

#include "internal/pyramids.hpp"

#include <algorithm>
#include <bit>

namespace cloom::vision {
namespace {

Size largest_of(const std::vector<Region>& regions) {
    return {std::ranges::max(regions, {}, &Region::width).width,
            std::ranges::max(regions, {}, &Region::height).height};
}

std::vector<Region> regions_of(const std::vector<Piece>& pieces) {
    std::vector<Region> regions(pieces.size());
    std::ranges::transform(pieces, regions.begin(), &Piece::region);
    return regions;
}

/// A piece's place on the canvas, with the room around it that its coarsest band spreads over.
Region layer_for(const Region& piece, const Region& canvas, int bands) {
    const int step = 1 << bands, gap = 2 * step;
    const int left = std::max(piece.left - canvas.left - gap, 0) / step * step,
              top = std::max(piece.top - canvas.top - gap, 0) / step * step;
    return {left, top, std::min(piece.right() - canvas.left + gap, canvas.width) - left,
            std::min(piece.bottom() - canvas.top + gap, canvas.height) - top};
}

}  // namespace

std::vector<Piece> pieces_at(const std::vector<Image>& pictures, const ImageOrNumbers& corners) {
    const std::vector<Image> singles = single_pictures(pictures, 1);
    const auto rows = rows_of("corners", corners, 2);
    if (rows.size() != singles.size())
        refuse_argument("corners", "corners must have a row for each of {} pictures, but has {}",
                        singles.size(), rows.size());
    std::vector<Piece> pieces;
    for (const std::vector<double>& row : rows) {
        if (std::ranges::any_of(row, [](double number) {
                return number != std::floor(number) || std::abs(number) > 1 << 28;
            }))
            refuse_argument("corners", "a corner must be whole numbers within 2^28 of 0, but one is ({}, {})",
                            row[0], row[1]);
        const Image& picture = singles[pieces.size()];
        const Size size = size_of_picture("pictures", picture);
        pieces.push_back(
            {picture, {static_cast<int>(row[0]), static_cast<int>(row[1]), size.width, size.height}});
    }
    return pieces;
}

Region union_of(const std::vector<Piece>& pieces) {
    return union_of(regions_of(pieces));
}

Image feathered(const std::vector<Piece>& pieces, double sharpness, int channels) {
    const Region canvas = union_of(pieces);
    PyramidBlender blender(pieces.front().picture, kernel_source("blending.cl"), canvas.size(),
                           largest_of(regions_of(pieces)), 0);
    for (const auto& [picture, region, gain] : pieces) {
        const Image distances = cloom::distance_transform(
            cloom::copy_make_border(cloom::extract_channel(picture, 3), 1, 1, 1, 1), DistanceType::l1);
        blender.node.launch("lay_feathered", region.size(), picture, distances, sharpness, gain,
                            region.size(), blender.layer);
        blender.add(region.size(), {region.left - canvas.left, region.top - canvas.top});
    }
    return cloom::convert(blender.finish(channels), Type::u8);
}

Image blended_in_bands(const std::vector<Piece>& pieces, int bands, const std::optional<SeamMap>& seams,
                       int channels) {
    const Region canvas = union_of(pieces);
    bands = std::min(bands, static_cast<int>(std::bit_width(std::max(canvas.width, canvas.height) - 1U)));
    std::vector<Region> layers = regions_of(pieces);
    for (Region& layer : layers) layer = layer_for(layer, canvas, bands);
    PyramidBlender blender(pieces.front().picture, kernel_source("blending.cl"), canvas.size(),
                           largest_of(layers), bands);
    const Image& owners = seams ? seams->owners : pieces.front().picture;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const auto& [picture, region, gain] = pieces[i];
        const Size origin{layers[i].left, layers[i].top},
            corner{region.left - canvas.left - origin.width, region.top - canvas.top - origin.height};
        blender.node.launch("lay_picture", layers[i].size(), picture, region.size(), corner, gain, owners,
                            size_of_picture("pictures", owners), seams ? seams->scale : 1.0, origin,
                            seams ? static_cast<int>(i) : -1, layers[i].size(), blender.layer);
        blender.add(layers[i].size(), origin);
    }
    return cloom::convert(blender.finish(channels), Type::u8);
}

}  // namespace cloom::vision
