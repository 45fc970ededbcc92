#include "internal/pictures.hpp"

#include "detail/calls.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::vision {
namespace {

/// Pairs of pictures are compared, so the work grows with the square of this.
constexpr int most_pictures = 128;

/// Launches copy.cl's kernel for one picture of this shape.
void copy_picture(WholeKernel& node, const Image& source, int first_row, Size corner, Array target) {
    const Shape& shape = source.shape();
    const int pixel_bytes = shape.channels * static_cast<int>(size_of(source.type()));
    const Size words{divide_up(static_cast<int>(shape.width) * pixel_bytes, 16),
                     static_cast<int>(shape.height)};
    node.launch("copy_words", words, source, Size(0, first_row), words,
                Size(corner.width * pixel_bytes / 16, corner.height), target);
}

}  // namespace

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

Size scaled(Size size, double factor) {
    const auto side = [&](int length) { return std::max(static_cast<int>(std::lrint(length * factor)), 1); };
    return {side(size.width), side(size.height)};
}

std::vector<Image> single_pictures(const std::vector<Image>& pictures, int least) {
    std::int64_t count = 0;
    for (const Image& picture : pictures) count += picture.shape().batch;
    if (count < least || count > most_pictures)
        refuse_argument("pictures", "it takes {} to {} pictures, but got {}", least, most_pictures, count);
    std::vector<Image> singles;
    for (const Image& picture : pictures) {
        const Size size = size_of_picture("pictures", picture);
        if (picture.shape().batch == 1 && (picture.shape().kept_axes & Shape::batch_axis) == 0) {
            singles.push_back(picture);
            continue;
        }
        for (int i = 0; i < picture.shape().batch; ++i) {
            WholeKernel node(picture, {kernel_source("copy.cl")});
            node.set_batch(1);
            const Array own = node.blank(picture.type(), size, picture.shape().channels);
            copy_picture(node, picture, i * size.height, 0, own);
            singles.push_back(node.finish(own));
        }
    }
    return singles;
}

std::vector<Image> pictures_of_one_size(const std::vector<Image>& pictures, int least) {
    std::vector<Image> singles = single_pictures(pictures, least);
    for (std::size_t i = 0; i < singles.size(); ++i) {
        if (singles[i].shape() != singles[0].shape())
            refuse_argument("pictures", "the pictures must have one size, but {} is {}, and {} is {}",
                            name_of_image(0), describe(singles[0].shape()), name_of_image(i),
                            describe(singles[i].shape()));
    }
    return singles;
}

Image stacked(const std::vector<Image>& pictures) {
    Shape shape = pictures.front().shape();
    shape.batch = std::ssize(pictures);
    WholeKernel node(pictures.front(), {kernel_source("copy.cl")});
    const Array batch = node.blank({pictures.front().type(), shape});
    for (int i = 0; i < shape.batch; ++i)
        copy_picture(node, pictures[i], 0, {0, i * static_cast<int>(shape.height)}, batch);
    return node.finish(batch);
}

Image atlas_of(const std::vector<Image>& pictures, const std::vector<Size>& corners, Size size) {
    WholeKernel node(pictures.front(), {kernel_source("copy.cl")});
    const Array atlas = node.zeros(pictures.front().type(), size);
    for (std::size_t i = 0; i < pictures.size(); ++i) copy_picture(node, pictures[i], 0, corners[i], atlas);
    return node.finish(atlas);
}

bool is_state(const char* name, const std::optional<Image>& given, const Image& src, Type type, Size size) {
    if (!given) return false;
    if (given->type() == type && given->shape() == Shape{size.width, size.height, 1, src.shape().batch})
        return true;
    if (given->type() != src.type() || given->shape() != src.shape())
        refuse_argument(name, "{} is not one that this operator gave for frames of {}", name,
                        describe(src.shape()));
    return false;
}

}  // namespace cloom::vision
