#include "geometry/internal/warps.hpp"
#include "api/image.hpp"
#include "arithmetic/internal/precision.hpp"
#include "arithmetic/internal/tables.hpp"
#include "base/shape.hpp"
#include "layout/internal/extent.hpp"
#include "layout/internal/whole_kernels.hpp"
#include "opdef/slots.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::composite {
namespace {

int taps_of(Interpolation interpolation) {
    switch (interpolation) {
        case Interpolation::nearest: return 1;
        case Interpolation::linear: return 2;
        case Interpolation::cubic: return 4;
        case Interpolation::lanczos4: return 8;
        default:
            refuse_argument(
                "interpolation",
                "interpolation must be nearest, linear, cubic or lanczos4; the others are for resize");
    }
}

/// OpenCV 5.0 interpolates at the true place for its commonest formats. For the rest, it rounds to 32nds of a
/// pixel.
bool rounds_places(const Image& src, int taps) {
    const bool is_common = src.shape().channels != 2 && src.type() != Type::i16 && src.type() != Type::f64;
    return taps == 8 || (taps <= 2 && !is_common);
}

/// One tap takes the nearest pixel to a map's place as it is.
bool rounds_maps(const Image& src, int taps) {
    return taps > 1 && rounds_places(src, taps);
}

std::vector<double> inverted(const std::vector<double>& m) {
    const auto cofactor = [&](int row, int column) {
        const auto at = [&](int down, int across) { return m[(row + down) % 3 * 3 + (column + across) % 3]; };
        return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    };
    const double determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
    if (!std::isnormal(determinant)) refuse_argument("m", "m has no inverse");
    std::vector<double> inverse(m.size());
    for (int i = 0; i < 9; ++i) inverse[i] = cofactor(i % 3, i / 3) * (1 / determinant);
    return inverse;
}

/// Nine numbers for each image of the batch, or for them all.
Image matrices_for(const Image& src, const ImageOrNumbers& m, int rows, bool inverts, Type type) {
    const Shape shape = table_shape(m);
    const std::int64_t count = shape.samples() / (3 * rows), batch = src.shape().batch;
    const std::int64_t last_axis = shape.channels > 1 ? shape.channels : shape.width;
    if (shape.samples() != 3 * rows * count || (count != 1 && count != batch) ||
        (shape.height > 1 && last_axis != 3))
        refuse_argument("m", "m must have {} rows of 3 numbers{}", rows,
                        batch > 1 ? fmt::format(", or those for each of {} images", batch) : "");
    if (const auto* image = std::get_if<Image>(&m.value))
        return primitive::invert_matrices(*image, rows, count > shape.batch ? 3 * rows : 0, inverts,
                                          static_cast<int>(count), type);
    const std::vector<double>& numbers = std::get<List>(m.value).numbers;
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
        refuse_argument("m", "m must be finite");
    std::vector<double> all;
    for (auto first = numbers.begin(); first != numbers.end(); first += 3 * rows) {
        std::vector<double> matrix(first, first + 3 * rows);
        if (rows == 2) matrix.insert(matrix.end(), {0, 0, 1});
        std::ranges::copy(inverts ? inverted(matrix) : matrix, std::back_inserter(all));
    }
    const std::vector<float> narrow(all.begin(), all.end());
    const void* samples = type == Type::f64 ? static_cast<const void*>(all.data()) : narrow.data();
    return exec::computed(Image(ConstView{samples, type, {9, 1, 1, count}}, src.device()));
}

/// The shape of the result, if it suits warp_lines.cl.
std::optional<Shape> shape_in_lines(const Image& src, const Image& map_x, const Image& map_y, int taps) {
    Shape shape = map_x.shape();
    const Type type = src.type();
    if (shape != map_y.shape() || shape.channels != 1 || shape.batch != src.shape().batch ||
        (type != Type::u8 && type != Type::u16 && type != Type::f32))
        return {};
    shape.channels = src.shape().channels;
    // A gather computes the steps before it only where it reads, which is better if it reads few of the
    // pixels. With more taps it is scalar.
    if (taps <= 2 && 4 * shape.samples() < src.shape().samples()) return {};
    shape.kept_axes = map_x.shape().kept_axes | (src.shape().kept_axes & Shape::batch_axis);
    const DeviceLimits limits = detail::limits_for(src);
    if (!limits.is_cpu || !suits_whole_kernel({type, src.shape()}, limits) ||
        !suits_whole_kernel({Type::f32, shape}, limits))
        return {};
    return shape;
}

Image sample_in_lines(const Image& src, const Image& map_x, const Image& map_y, const Sampling& how,
                      const Shape& shape) {
    const int taps = taps_of(how.interpolation);
    // The source of such a tile stays in the first cache at any angle.
    // So do the taps of one of its rows.
    constexpr int most_tap_bytes = 256;
    const bool has_many_taps =
        taps * taps * shape.channels * static_cast<int>(size_of(src.type())) > most_tap_bytes;
    const Size tile{has_many_taps ? 48 : 128, 64}, size = extent_of(map_x);
    detail::WholeKernel node(src, {detail::core_source("warp_lines.cl")},
                             fmt::format("Sample={} CHANNELS={} IS_FLOAT={:d} TILE_WIDTH={} BORDER={} "
                                         "IS_CONSTANT={:d} TAPS={} IN_32NDS={:d}",
                                         opdef::c_name(src.type()), shape.channels, is_float(src.type()),
                                         tile.width, border_function(how.border),
                                         how.border == Border::constant, taps, rounds_maps(src, taps)));
    node.loads_rows();
    const detail::Array columns = node.fused_input("map_x", map_x), rows = node.fused_input("map_y", map_y),
                        result = node.fused_result("dst", {src.type(), shape});
    node.launch(
        "warp_lines",
        detail::work_groups(divide_up(size.width, tile.width), divide_up(size.height, tile.height), 1), src,
        extent_of(src), columns, rows, narrow_to(src.type(), how.border_value), size, tile.height, result);
    return node.finish(result);
}

}  // namespace

Image sample(const Image& src, const Image& map_x, const Image& map_y, const Sampling& how) {
    const int taps = taps_of(how.interpolation);
    if (const auto shape = shape_in_lines(src, map_x, map_y, taps))
        return sample_in_lines(src, map_x, map_y, how, *shape);
    return primitive::sample_at(src, map_x, map_y, taps, rounds_maps(src, taps), how.border,
                                how.border_value);
}

Image warp(const Image& src, const ImageOrNumbers& m, int rows, std::optional<Size> dsize, bool inverse_map,
           const Sampling& how) {
    const int taps = taps_of(how.interpolation);
    const int steps = !rounds_places(src, taps) ? 0 : taps == 1 ? 1 : 32;
    const Image table = matrices_for(src, m, rows, !inverse_map, steps > 0 ? fine_type(src) : Type::f32);
    const auto [x, y] = primitive::matrix_maps(table, rows == 3, steps, dsize.value_or(extent_of(src)),
                                               static_cast<int>(src.shape().batch));
    return sample(src, x, y, how);
}

}  // namespace cloom::composite
