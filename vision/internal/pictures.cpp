#include "internal/pictures.hpp"

#include <algorithm>

namespace cloom::vision {

Size size_of_picture(const char* name, const Image& picture) {
    const Shape& shape = picture.shape();
    if (shape.height == 0 || shape.is_plain_tensor() || std::max(shape.width, shape.height) > 32768 ||
        shape.width * shape.height > 1 << 28)
        refuse_argument(name,
                        "{} must have 1 to 32,768 pixels a side and at most 2^28 in a picture, but is {}",
                        name, describe(shape));
    return {static_cast<int>(shape.width), static_cast<int>(shape.height)};
}

void check_alike(const Image& first, const char* name, const Image& second) {
    if (second.shape() != first.shape())
        refuse_argument(name, "{} must be {}, as the first image is, but is {}", name,
                        describe(first.shape()), describe(second.shape()));
}

}  // namespace cloom::vision
