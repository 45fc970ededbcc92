#pragma once

#include "internal/points.hpp"

#include <array>

// Finding the map that takes some points to others.
namespace cloom::vision {

/// Three rows of three.
using Matrix = std::array<double, 9>;

Matrix product_of(const Matrix& left, const Matrix& right);

/// Nothing if it has none.
std::optional<Matrix> inverse_of(const Matrix& matrix);

/// A kind of map, by the number of its unknowns.
enum class Motion { similarity = 4, affine = 6, homography = 8 };

struct Consensus {
    /// A pair counts if the map misses by no more than this.
    double threshold;
    int most_tries;
    double confidence;
    int seed;
};

struct Pair {
    Point from, to;
};

using Pairs = std::vector<Pair>;

/// The map that RANSAC finds, if any. It leaves only the pairs that agree with it.
std::optional<Matrix> keep_agreeing(Pairs& pairs, Motion motion, const Consensus& rule);

/// The matrix and the inlier mask of a host step. With no `consensus`, all pairs count. If it `is_exact`,
/// there must be just as many as fix the map.
std::vector<Image> fitted(const Image& from, const ImageOrNumbers& to, Motion motion,
                          std::optional<Consensus> consensus, bool is_exact = false);

}  // namespace cloom::vision
