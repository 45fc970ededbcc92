#include "calibration/internal/fitting.hpp"

namespace cloom::composite {

/// The turn, even scaling and shift that take some points nearest to others, as 2 rows of 3 in f64. inliers
/// has 1 for each pair that counted, and else 0. Unlike OpenCV's, its ransac draws other pairs; its error on
/// the true pairs is at most 5% more.
/// @opencv estimateAffinePartial2D
/// @types T = f32 f64 i32 i64
/// @results matrix inliers
/// @input src  Rows that start with x and y.
/// @table to  Where they go.
/// @param method default=ransac values=least_squares,ransac  least_squares counts all pairs, and ransac leaves out the false ones.
/// @param threshold default=3 range=1e-9..1e9  For ransac, a pair counts if the map misses by no more than so many pixels.
/// @param max_iters default=2000 range=1..10000000  The most draws of pairs.
/// @param confidence default=0.99 range=0..1  It stops once it is so likely that one draw had only true pairs.
/// @param seed default=0 range=0..  The same seed gives the same result.
OP Images estimate_affine_partial_2d(const Image& src, const ImageOrNumbers& to, FitMethod method,
                                     double threshold, int max_iters, double confidence, int seed) {
    const Consensus rule{threshold, max_iters, confidence, seed};
    return fitted(src, to, Motion::similarity,
                  method == FitMethod::ransac ? std::optional(rule) : std::nullopt);
}

}  // namespace cloom::composite
