#include "color/internal/colour_maps.hpp"
#include "primitives.hpp"

#include <charconv>

namespace cloom::composite {

/// A gray picture in false colours, as RGB. A colour picture is made gray first. For a map of your own, use
/// lut.
/// @opencv applyColorMap
/// @types T = u8
/// @channels 1 3
/// @param colormap values=autumn,bone,jet,winter,rainbow,ocean,summer,spring,cool,hsv,pink,hot,parula,magma,inferno,plasma,viridis,cividis,twilight,twilight_shifted,turbo,deepgreen  Which colours.
OP Image apply_color_map(const Image& src, ColorMap colormap) {
    const std::string_view digits = colour_maps.at(static_cast<std::size_t>(colormap));
    List table{{}, {256, 3}};
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        int level = 0;
        std::from_chars(digits.data() + i, digits.data() + i + 2, level, 16);
        table.numbers.push_back(level);
    }
    return cloom::lut(src.shape().channels == 1 ? src : cloom::gray(src), table);
}

}  // namespace cloom::composite
