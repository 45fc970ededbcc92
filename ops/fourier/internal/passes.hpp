#pragma once

#include "fourier/internal/fft_plan.hpp"
#include "primitives.hpp"

// One launch transforms all the rows of an image, or all its columns. Point steps fuse into its loads and
// stores.
namespace cloom::composite {

enum class Along { rows, columns };

/// What a line in memory is. A complex one has two channels, and is half a spectrum if the other side is
/// real.
enum class LineForm { complex, real, shuffled, cosines };

/// How the half spectrum of a real image lies in memory: as it is, with its mirror image, or as OpenCV packs
/// it.
enum class SpectrumLayout { plain, full, packed };

struct FftPass {
    Along along;
    LineForm from;
    LineForm to;
    /// The transform's length. A line with fewer pixels is padded with zeros.
    int length;
    /// The pixels to store of each line.
    int kept;
    bool is_inverse = false;
    double scale = 1;
    /// The lines to transform; all if it is 0.
    int lines = 0;
    /// That of the result, or of the input for an inverse. Any but the plain one needs the real image's
    /// width.
    SpectrumLayout layout = SpectrumLayout::plain;
    int real_width = 0;
    /// Leaves the frequencies in the order that `correlate_columns` takes.
    bool is_scrambled = false;
};

/// What `split` gives, in a form that needs one program for the transforms of all the channels.
Images channels_to_transform(const Image& src);

Image transform_lines(const Image& src, const FftPass& pass);

/// Correlates each column of a complex image with the same column of a kernel of `kernel_rows`, at the places
/// where that fits. `response` is the kernel's scrambled transform, whose length is that of the overlapping
/// blocks.
Image correlate_columns(const Image& src, const Image& response, int kernel_rows);

/// The size of an image. Throws if it is a plain tensor, or a side is past the longest transform.
Size transform_size(const char* name, const Image& image);

}  // namespace cloom::composite
