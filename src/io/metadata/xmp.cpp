#include "io/metadata/metadata.hpp"

namespace cloom::detail::io {
namespace {

/// Where the digit of the orientation stands, in an attribute or in an element; `npos` if nowhere.
std::size_t orientation_digit(std::string_view xmp) {
    constexpr std::string_view property = "tiff:Orientation";
    const std::size_t name = xmp.find(property);
    if (name == std::string_view::npos) return name;
    const std::size_t digit = xmp.find_first_not_of(" \t\r\n=\"'>", name + property.size());
    return digit != std::string_view::npos && xmp[digit] >= '1' && xmp[digit] <= '8' ? digit
                                                                                     : std::string_view::npos;
}

}  // namespace

int xmp_orientation(std::string_view xmp) {
    const std::size_t digit = orientation_digit(xmp);
    return digit != std::string_view::npos ? xmp[digit] - '0' : 0;
}

void reset_xmp(std::string& xmp) {
    if (const std::size_t digit = orientation_digit(xmp); digit != std::string::npos) xmp[digit] = '1';
}

}  // namespace cloom::detail::io
