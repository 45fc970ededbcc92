#include "detection/internal/hog_layout.hpp"

namespace cloom::composite {

/// Histograms of oriented gradients: a row of f32 for each window, in the order of reading. With the
/// defaults, a row has 3,780 numbers.
/// @opencv HOGDescriptor
/// @bound always relative=1e-4
/// @types T = u8
/// @channels 1 3
/// @param win_stride default=auto range=1..1024  From one window to the next. It is the size of a cell unless you say.
/// @param padding default=0 range=0..1024  How far windows may reach outside, where the picture is reflected.
/// @param win_size default=auto range=1..1024  The size of a window. It is 64 by 128 unless you say.
/// @param block_size default=16 range=1..1024  The histograms of a block are normalised together.
/// @param block_stride default=8 range=1..1024  From one block of a window to the next.
/// @param cell_size default=8 range=1..1024  Each cell has one histogram.
/// @param nbins default=9 range=2..64  The bins of a histogram.
/// @param gamma_correction default=true  Takes the square root of each sample first.
/// @param signed_gradient default=false  The bins cover a whole turn, and not half of one.
OP Image hog(const Image& src, std::optional<Size> win_stride, Size padding, std::optional<Size> win_size,
             Size block_size, Size block_stride, Size cell_size, int nbins, bool gamma_correction,
             bool signed_gradient) {
    const HogLayout layout({win_size, win_stride, padding, block_size, block_stride, cell_size, nbins,
                            gamma_correction, signed_gradient},
                           src.device());
    if (layout.windows_in(size_of_picture("src", src)).width == 0)
        refuse_argument("src", "src must hold a window of {}x{}, but is {}", layout.window.width,
                        layout.window.height, describe(src.shape()));
    return layout.descriptors(src);
}

}  // namespace cloom::composite
