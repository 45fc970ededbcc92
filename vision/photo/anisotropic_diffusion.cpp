#include "internal/pictures.hpp"

#include <cmath>

namespace cloom::composite {

/// Smooths within regions and not across their edges, by Perona and Malik's diffusion. Gray gives what three
/// equal channels would.
/// @opencv ximgproc::anisotropicDiffusion
/// @bound always within=1 share=0.001 farthest=4  A sum may round the other way, and later steps carry that on.
/// @types T = u8
/// @channels 1 3
/// @param alpha range=0..1  The step of each iteration. Past 1/8, flat regions start to ripple.
/// @param k range=1e-6..1e6  A difference of this share of white counts as an edge.
/// @param iterations range=0..100000  The number of steps.
OP Image anisotropic_diffusion(const Image& src, double alpha, double k, int iterations) {
    constexpr int widest = 3 * 255;
    std::vector<float> weights;
    for (int apart = 0; apart <= widest; ++apart) {
        // A weight that is a denormal would be slow, and changes nothing.
        const double weight = std::exp(-std::pow(apart / (k * widest), 2));
        weights.push_back(weight > 1e-20 ? static_cast<float>(weight) : 0);
    }
    const Image table(weights, src.device());
    Image picture = src;
    for (int i = 0; i < iterations; ++i) picture = primitive::diffuse_colours(picture, table, alpha);
    return picture;
}

}  // namespace cloom::composite
