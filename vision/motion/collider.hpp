#pragma once

#include "internal/pictures.hpp"

// Wang, Fanello, Rhemann, Izadi and Kohli's global patch collider. A patch is described by the means of its 4
// by 4 blocks of 5 by 5 pixels. A forest is an array of f32 with a row for each node of a full tree, the root
// first and the children of row i at 2i + 1 and 2i + 2. Each tree has 17 columns: a weight for each block,
// and a threshold. A patch whose weighted sum is over that goes to the second child. Users store forests, so
// none of this may change.
namespace cloom::vision {

inline constexpr int collider_block = 5, collider_blocks = 16, collider_columns = collider_blocks + 1;
/// From a patch's pixel to the centres of its first and its last blocks, along each axis.
inline constexpr int collider_before = 8, collider_after = 7;

inline Image block_means(const Image& picture) {
    return cloom::box_blur(cloom::convert(picture, Type::f32), collider_block);
}

}  // namespace cloom::vision
