#pragma once

#include "internal/pictures.hpp"

namespace cloom::vision {

/// The pixels of a picture that are not 0. The node's sources must include scan.cl and marks.cl.
class Marks {
public:
    /// Launches the kernel that packs them.
    Marks(WholeKernel& node, Array picture, Size size);

    /// Launches the kernel that gives `ends`.
    void count(bool is_cpu);

    /// Launches those that list them: rows of x and y, in the order of reading. `share` of the pixels is a
    /// first guess at their number.
    Array list(double share, bool is_cpu);

    /// A bit for each pixel, in `words` of 32.
    Size words;
    Array bits;
    /// The marks in each row and then, once they are counted, up to the end of each.
    Array ends;

private:
    WholeKernel& node_;
};

/// Room for so many entries in each pixel, and for enough that a small picture's list fits at the first try.
Length room_for(Size size, double share);

}  // namespace cloom::vision
