#include "products/internal/matrices.hpp"

#include "base/shape.hpp"
#include "detail/routines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace cloom::detail {

std::string describe_dims(const Dims& dims) {
    return fmt::format("({}{})", fmt::join(dims, ", "), dims.size() == 1 ? "," : "");
}

std::optional<Dims> broadcast_dims(const Dims& first, const Dims& second) {
    Dims all = first.size() >= second.size() ? first : second;
    const Dims& shorter = first.size() >= second.size() ? second : first;
    for (std::size_t back = 1; back <= shorter.size(); ++back) {
        std::int64_t& length = all[all.size() - back];
        const std::int64_t other = shorter[shorter.size() - back];
        if (length != other && length != 1 && other != 1) return std::nullopt;
        if (length == 1) length = other;
    }
    return all;
}

std::int64_t count_of(const Dims& dims) {
    return std::reduce(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies());
}

Image reshaped(const Image& image, const Shape& shape) {
    const Shape& given = image.shape();
    constexpr std::array bits_of_size{"", "uchar", "ushort", "", "uint", "", "", "", "uint2"};
    WholeKernel node(image, {core::kernel_source("reshape.cl")},
                     fmt::format("Bits={}", bits_of_size.at(size_of(image.type()))));
    node.set_batch(1);
    const Array result = node.blank({image.type(), shape});
    const Size size{static_cast<int>(shape.width * shape.channels),
                    static_cast<int>(shape.height * shape.batch)};
    const int run = limits_for(image).is_cpu ? 4096 : 1;
    node.launch("reshape", Size(divide_up(size.width, run), size.height), image,
                static_cast<int>(given.width * given.channels), size, run, result);
    return node.finish(result);
}

}  // namespace cloom::detail

namespace cloom::composite {

std::vector<std::int64_t> broadcast_indices(const Dims& own, const Dims& all) {
    std::vector<std::int64_t> indices(static_cast<std::size_t>(count_of(all)));
    for (std::size_t matrix = 0; matrix < indices.size(); ++matrix) {
        std::int64_t rest = static_cast<std::int64_t>(matrix), step = 1;
        for (std::size_t back = 1; back <= own.size(); ++back) {
            indices[matrix] += rest % own[own.size() - back] * step;
            step *= own[own.size() - back];
            rest /= all[all.size() - back];
        }
    }
    return indices;
}

Shape shape_in_rows(const Dims& dims) {
    const Shape own = Shape::from_dims(dims);
    return own.is_plain_tensor() || dims.size() <= 2 ? own : Shape{dims.back(), count_of(dims) / dims.back()};
}

Image in_rows(const Image& image) {
    const Shape &given = image.shape(), rows = shape_in_rows(given.dims());
    return given.width == rows.width && given.channels == 1 && given.batch == 1 ? image
                                                                                : reshaped(image, rows);
}

}  // namespace cloom::composite
