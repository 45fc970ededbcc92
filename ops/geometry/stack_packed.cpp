#include "detail/calls.hpp"
#include "geometry/internal/antialias.hpp"

namespace cloom::composite {

/// The kernel of stack_resized.
/// @internal
/// @types T = u8 f32
/// @param places  For each picture in src: its width, height, start and pitch, and whether to mirror it.
/// @param channels
/// @param size range=1..16384
/// @param interpolation values=nearest,linear,cubic,area,lanczos4,linear_exact,nearest_exact,lanczos
OP Image stack_packed(const Image& src, const List& places, int channels, Size size,
                      Interpolation interpolation) {
    // The next batch has other sizes, so its tables are not worth keeping.
    detail::forget_call();
    std::vector<Picture> pictures;
    for (std::size_t i = 0; i < places.numbers.size(); i += 5) {
        const auto number = [&](std::size_t column) { return static_cast<int>(places.numbers[i + column]); };
        pictures.push_back({{number(0), number(1)}, number(2), number(3), number(4) != 0});
    }
    return resize_packed(src, pictures, channels, size, interpolation);
}

}  // namespace cloom::composite
