#include "filter/internal/morphology.hpp"

namespace cloom::composite {

/// Combines erosions and dilations. Pixels outside the image are ignored unless you give a border.
/// @opencv morphologyEx
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 f64
/// @window src border=auto
/// @param op values=erode,dilate,open,close,gradient,tophat,blackhat,hitmiss  The combination.
/// @param ksize default=3 range=1..4095  The size of the element. To give the element itself, write element=[[0, 1], [1, 1]].
/// @param anchor default=-1 range=-1..4094  The window's column and row that lie on the pixel; -1 is the centre.
/// @param iterations default=1 range=0..255  How often it is applied.
/// @param shape default=rect values=rect,cross,ellipse,diamond  The element's shape.
/// @param element default=auto  Rows of 0 and 1, and for hitmiss -1, in place of ksize and shape.
OP Image morphology_ex(const Image& src, MorphType op, Size ksize, Size anchor, int iterations,
                       MorphShape shape, const std::optional<List>& element, std::optional<Border> border,
                       double border_value) {
    const Morphology with(ksize, anchor, iterations, shape, element, border, border_value);
    switch (op) {
        case MorphType::erode: return with.erode(src);
        case MorphType::dilate: return with.dilate(src);
        case MorphType::open: return with.dilate(with.erode(src));
        case MorphType::close: return with.erode(with.dilate(src));
        case MorphType::gradient: return cloom::subtract(with.dilate(src), with.erode(src));
        case MorphType::tophat: return cloom::subtract(src, with.dilate(with.erode(src)));
        case MorphType::blackhat: return cloom::subtract(with.erode(with.dilate(src)), src);
        default: return with.hit_or_miss(src);
    }
}

}  // namespace cloom::composite
