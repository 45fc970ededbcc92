#include "parts/lists.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace cloom::vision {
namespace {

Size words_of(const Image& picture) {
    return {divide_up(static_cast<int>(picture.shape().width), 32), static_cast<int>(picture.shape().height)};
}

/// Gives the bits, and how many are set in each row.
std::pair<Image, Image> pack_and_count(const Kernels& kernels, const Image& picture) {
    const Size words = words_of(picture);
    const Image bits = kernels.blank(Type::u32, words), totals = kernels.zeros(Type::i32, {words.height, 1});
    kernels.run("pack_marks", {words, 32}, picture,
                Size(static_cast<int>(picture.shape().width), words.height), bits, totals);
    return {bits, totals};
}

}  // namespace

Image pack_marks(const Image& picture) {
    return pack_and_count(Kernels(picture.device(), "marks.cl"), picture).first;
}

Marks find_marks(const Image& picture) {
    const Kernels kernels(picture.device(), "marks.cl");
    const auto [bits, totals] = pack_and_count(kernels, picture);
    std::vector<int> ends = totals.to_vector<int>();
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const Marks marks{bits, kernels.blank(Type::i32, {std::max(ends.back(), 1), 1}, 2), ends.back()};
    if (marks.count > 0)
        kernels.run("list_marks", {words_of(picture), 32}, bits, words_of(picture),
                    Image(ends, picture.device()), marks.places);
    return marks;
}

int columns_of(const char* name, const Image& list, int least) {
    const Shape& shape = list.shape();
    const std::int64_t columns = shape.width * shape.channels;
    if (shape.batch != 1 || (shape.kept_axes & Shape::row_axis) == 0 || columns < least || columns > 4096 ||
        shape.height > 1 << 24)
        refuse_argument(name, "{} must have up to 2^24 rows of {} to 4,096 numbers, but its shape is ({})",
                        name, least, fmt::join(shape.dims(), ", "));
    return static_cast<int>(columns);
}

Image in_f32(const Image& list) {
    if (list.type() == Type::f32) return list;
    const auto narrowed = [&](const auto& numbers) {
        return list_from(std::vector<float>(numbers.begin(), numbers.end()),
                         static_cast<int>(list.shape().width * list.shape().channels), list.device());
    };
    if (list.shape().height == 0) return narrowed(std::vector<float>());
    if (list.type() == Type::f64) return narrowed(list.to_vector<double>());
    return list.type() == Type::i64 ? narrowed(list.to_vector<std::int64_t>())
                                    : cloom::convert(list, Type::f32);
}

Rows::Rows(const char* name, const Image& list, int least)
    : columns(columns_of(name, list, least)), numbers(in_f32(list).to_vector<float>()) {}

}  // namespace cloom::vision
