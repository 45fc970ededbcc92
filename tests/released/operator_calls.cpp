// Made by scripts/record_release.py. It compiles and links only while each operator takes its released
// arguments. Their defaults come from the schema, whose record is surface/operators.json.
#include "promises.hpp"

#include <cloom/vision.hpp>

#pragma GCC diagnostic error "-Wconversion"

namespace released {

using namespace cloom;

static_assert([] {
    using enum AdaptiveMethod;
    return count_from_zero(mean, gaussian);
}());
static_assert([] {
    using enum BayerPattern;
    return count_from_zero(rggb, grbg, gbrg, bggr);
}());
static_assert([] {
    using enum BlendMode;
    return count_from_zero(src_over, dst_over, src_in, dst_in, src_out, dst_out, src_atop, dst_atop,
                           exclusive_or, plus, src, dst, clear);
}());
static_assert([] {
    using enum ColorConversion;
    return count_from_zero(
        rgb2bgr, bgr2rgb, rgb2rgba, bgr2bgra, rgb2bgra, bgr2rgba, rgba2rgb, bgra2bgr, rgba2bgr, bgra2rgb,
        rgba2bgra, bgra2rgba, rgb2gray, gray2rgb, bgr2gray, gray2bgr, rgba2gray, gray2rgba, bgra2gray,
        gray2bgra, rgb2xyz, xyz2rgb, bgr2xyz, xyz2bgr, rgb2ycrcb, ycrcb2rgb, bgr2ycrcb, ycrcb2bgr, rgb2yuv,
        yuv2rgb, bgr2yuv, yuv2bgr, rgb2hsv, hsv2rgb, bgr2hsv, hsv2bgr, rgb2hsv_full, hsv2rgb_full,
        bgr2hsv_full, hsv2bgr_full, rgb2hls, hls2rgb, bgr2hls, hls2bgr, rgb2hls_full, hls2rgb_full,
        bgr2hls_full, hls2bgr_full, rgb2lab, lab2rgb, bgr2lab, lab2bgr, rgb2luv, luv2rgb, bgr2luv, luv2bgr);
}());
static_assert([] {
    using enum Comparison;
    return count_from_zero(eq, gt, ge, lt, le, ne);
}());
static_assert([] {
    using enum Interpolation;
    return count_from_zero(nearest, linear, cubic, area, lanczos4, linear_exact, nearest_exact);
}());
static_assert([] {
    using enum LevelMethod;
    return count_from_zero(otsu, triangle);
}());
static_assert([] {
    using enum MatchMethod;
    return count_from_zero(sqdiff, sqdiff_normed, ccorr, ccorr_normed, ccoeff, ccoeff_normed);
}());
static_assert([] {
    using enum MorphShape;
    return count_from_zero(rect, cross, ellipse, diamond);
}());
static_assert([] {
    using enum MorphType;
    return count_from_zero(erode, dilate, open, close, gradient, tophat, blackhat, hitmiss);
}());
static_assert([] {
    using enum NormType;
    return count_from_zero(l2, l1, inf, l2sqr, hamming);
}());
static_assert([] {
    using enum Normalization;
    return count_from_zero(l2, l1, inf, minmax);
}());
static_assert([] {
    using enum ReduceType;
    return count_from_zero(sum, avg, max, min, sum2);
}());
static_assert([] {
    using enum Rotation;
    return count_from_zero(clockwise, half_turn, counterclockwise);
}());
static_assert([] {
    using enum TensorLayout;
    return count_from_zero(nchw, nhwc);
}());
static_assert([] {
    using enum ThresholdMode;
    return count_from_zero(binary, binary_inv, trunc, tozero, tozero_inv);
}());
static_assert([] {
    using enum YuvFormat;
    return count_from_zero(nv12, nv21, i420, yv12, i422, i444, yuyv, uyvy);
}());
static_assert([] {
    using enum YuvMatrix;
    return count_from_zero(bt601, bt709);
}());
static_assert([] {
    using enum YuvRange;
    return count_from_zero(limited, full);
}());
static_assert([] {
    using enum DescriptorNorm;
    return count_from_zero(hamming, l2);
}());

Image absdiff(const Image& src, const ImageOrNumbers& other) {
    return cloom::absdiff(src, other);
}

Image accumulate(const Image& src, const Image& total, const std::optional<Image>& mask) {
    cloom::accumulate(src, total);
    cloom::accumulate(src, total, {});
    return cloom::accumulate(src, total, mask);
}

Image accumulate_product(const Image& src, const Image& other, const Image& total,
                         const std::optional<Image>& mask) {
    cloom::accumulate_product(src, other, total);
    cloom::accumulate_product(src, other, total, {});
    return cloom::accumulate_product(src, other, total, mask);
}

Image accumulate_square(const Image& src, const Image& total, const std::optional<Image>& mask) {
    cloom::accumulate_square(src, total);
    cloom::accumulate_square(src, total, {});
    return cloom::accumulate_square(src, total, mask);
}

Image accumulate_weighted(const Image& src, const Image& total, double alpha,
                          const std::optional<Image>& mask) {
    cloom::accumulate_weighted(src, total, alpha);
    cloom::accumulate_weighted(src, total, alpha, {});
    return cloom::accumulate_weighted(src, total, alpha, mask);
}

Image adaptive_threshold(const Image& src, double max_value, AdaptiveMethod adaptive_method,
                         ThresholdMode mode, int block_size, double c) {
    return cloom::adaptive_threshold(src, max_value, adaptive_method, mode, block_size, c);
}

Image add(const Image& src, const ImageOrNumbers& other, std::optional<Type> type) {
    cloom::add(src, other);
    cloom::add(src, other, {});
    return cloom::add(src, other, type);
}

Image add_weighted(const Image& src, const Image& other, double alpha, double beta, double gamma,
                   std::optional<Type> type) {
    cloom::add_weighted(src, other, alpha, beta);
    return cloom::add_weighted(src, other, alpha, beta, gamma, type);
}

Image back_project(const Image& src, const ImageOrNumbers& hist, std::optional<double> low,
                   std::optional<double> high, double scale) {
    cloom::back_project(src, hist);
    cloom::back_project(src, hist, {});
    return cloom::back_project(src, hist, low, high, scale);
}

Image bilateral_filter(const Image& src, int d, double sigma_color, double sigma_space, Border border,
                       double border_value) {
    cloom::bilateral_filter(src, d, sigma_color, sigma_space);
    return cloom::bilateral_filter(src, d, sigma_color, sigma_space, border, border_value);
}

Image bitwise_and(const Image& src, const ImageOrNumbers& other) {
    return cloom::bitwise_and(src, other);
}

Image bitwise_not(const Image& src) {
    return cloom::bitwise_not(src);
}

Image bitwise_or(const Image& src, const ImageOrNumbers& other) {
    return cloom::bitwise_or(src, other);
}

Image bitwise_xor(const Image& src, const ImageOrNumbers& other) {
    return cloom::bitwise_xor(src, other);
}

Image blend_linear(const Image& src, const Image& other, const Image& weights1, const Image& weights2) {
    return cloom::blend_linear(src, other, weights1, weights2);
}

Image box_blur(const Image& src, Size ksize, Size anchor, Border border, double border_value) {
    cloom::box_blur(src, ksize);
    cloom::box_blur(src, ksize, {3, 5});
    return cloom::box_blur(src, ksize, anchor, border, border_value);
}

Image box_filter(const Image& src, Size ksize, Size anchor, bool normalize, std::optional<Type> type,
                 Border border, double border_value) {
    cloom::box_filter(src, ksize);
    cloom::box_filter(src, ksize, {3, 5});
    return cloom::box_filter(src, ksize, anchor, normalize, type, border, border_value);
}

Image canny(const Image& src, double low, double high, int aperture_size, bool l2_gradient) {
    cloom::canny(src, low, high);
    return cloom::canny(src, low, high, aperture_size, l2_gradient);
}

std::array<Image, 2> cart_to_polar(const Image& x, const Image& y, bool angle_in_degrees) {
    cloom::cart_to_polar(x, y);
    return cloom::cart_to_polar(x, y, angle_in_degrees);
}

Image clahe(const Image& src, double clip_limit, Size tile_grid_size) {
    cloom::clahe(src);
    return cloom::clahe(src, clip_limit, tile_grid_size);
}

Image compare(const Image& src, const ImageOrNumbers& other, Comparison cmpop) {
    return cloom::compare(src, other, cmpop);
}

Image convert(const Image& src, Type type, double scale, double offset) {
    cloom::convert(src, type);
    return cloom::convert(src, type, scale, offset);
}

Image convert_scale_abs(const Image& src, double alpha, double beta) {
    cloom::convert_scale_abs(src);
    return cloom::convert_scale_abs(src, alpha, beta);
}

Image copy_make_border(const Image& src, int top, int bottom, int left, int right, Border border_type,
                       const ImageOrNumbers& value) {
    cloom::copy_make_border(src, top, bottom, left, right);
    return cloom::copy_make_border(src, top, bottom, left, right, border_type, value);
}

Image corner_harris(const Image& src, int block_size, int ksize, double k, Border border,
                    double border_value) {
    cloom::corner_harris(src, block_size, ksize, k);
    return cloom::corner_harris(src, block_size, ksize, k, border, border_value);
}

Image corner_min_eigen_val(const Image& src, int block_size, int ksize, Border border, double border_value) {
    cloom::corner_min_eigen_val(src, block_size);
    return cloom::corner_min_eigen_val(src, block_size, ksize, border, border_value);
}

Image count_non_zero(const Image& src) {
    return cloom::count_non_zero(src);
}

Image crop(const Image& src, int x, int y, int width, int height) {
    return cloom::crop(src, x, y, width, height);
}

Image cvt_color(const Image& src, ColorConversion code) {
    return cloom::cvt_color(src, code);
}

Image demosaicing(const Image& src, BayerPattern pattern, Border border, double border_value) {
    cloom::demosaicing(src, pattern);
    return cloom::demosaicing(src, pattern, border, border_value);
}

Image dilate(const Image& src, Size ksize, Size anchor, int iterations, MorphShape shape,
             const std::optional<List>& element, std::optional<Border> border, double border_value) {
    cloom::dilate(src);
    cloom::dilate(src, {3, 5});
    return cloom::dilate(src, ksize, anchor, iterations, shape, element, border, border_value);
}

Image divide(const Image& src, const ImageOrNumbers& other, double scale, std::optional<Type> type) {
    cloom::divide(src, other);
    return cloom::divide(src, other, scale, type);
}

Image equalize_hist(const Image& src) {
    return cloom::equalize_hist(src);
}

Image erode(const Image& src, Size ksize, Size anchor, int iterations, MorphShape shape,
            const std::optional<List>& element, std::optional<Border> border, double border_value) {
    cloom::erode(src);
    cloom::erode(src, {3, 5});
    return cloom::erode(src, ksize, anchor, iterations, shape, element, border, border_value);
}

Image exp(const Image& src) {
    return cloom::exp(src);
}

Image expr(const Image& src, std::string_view formula, std::optional<Type> type) {
    cloom::expr(src, formula);
    cloom::expr(src, formula, {});
    return cloom::expr(src, formula, type);
}

Image extract_channel(const Image& src, int coi) {
    return cloom::extract_channel(src, coi);
}

Image filter_2d(const Image& src, const ImageOrNumbers& kernel, Size anchor, double delta,
                std::optional<Type> type, Border border, double border_value) {
    cloom::filter_2d(src, kernel);
    cloom::filter_2d(src, kernel, {3, 5});
    return cloom::filter_2d(src, kernel, anchor, delta, type, border, border_value);
}

Image flip(const Image& src, int flip_code) {
    return cloom::flip(src, flip_code);
}

Image from_yuv(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range,
               std::optional<Size> size) {
    cloom::from_yuv(src, format);
    return cloom::from_yuv(src, format, matrix, range, size);
}

Image from_yuv_planes(const Image& y, const Image& u, const Image& v, int pixel_stride, YuvMatrix matrix,
                      YuvRange range) {
    cloom::from_yuv_planes(y, u, v);
    return cloom::from_yuv_planes(y, u, v, pixel_stride, matrix, range);
}

Image gaussian_blur(const Image& src, Size ksize, double sigma, double sigma_y, Border border,
                    double border_value) {
    cloom::gaussian_blur(src, ksize);
    return cloom::gaussian_blur(src, ksize, sigma, sigma_y, border, border_value);
}

Image gray(const Image& src) {
    return cloom::gray(src);
}

Image hconcat(const Image& src, const Image& other) {
    return cloom::hconcat(src, other);
}

Image histogram(const Image& src, int bins, std::optional<double> low, std::optional<double> high,
                const std::optional<Image>& mask) {
    cloom::histogram(src);
    return cloom::histogram(src, bins, low, high, mask);
}

Image in_range(const Image& src, const ImageOrNumbers& lower, const ImageOrNumbers& upper) {
    return cloom::in_range(src, lower, upper);
}

Image integral(const Image& src, std::optional<Type> type, bool squares) {
    cloom::integral(src);
    cloom::integral(src, {});
    return cloom::integral(src, type, squares);
}

Image laplacian(const Image& src, int ksize, double scale, double delta, std::optional<Type> type,
                Border border, double border_value) {
    cloom::laplacian(src);
    return cloom::laplacian(src, ksize, scale, delta, type, border, border_value);
}

Image log(const Image& src) {
    return cloom::log(src);
}

Image lut(const Image& src, const ImageOrNumbers& table, std::optional<Type> type) {
    cloom::lut(src, table);
    cloom::lut(src, table, {});
    return cloom::lut(src, table, type);
}

Image lut_3d(const Image& src, const ImageOrNumbers& table) {
    return cloom::lut_3d(src, table);
}

Image magnitude(const Image& x, const Image& y) {
    return cloom::magnitude(x, y);
}

Image match_template(const Image& src, const Image& templ, MatchMethod method) {
    return cloom::match_template(src, templ, method);
}

Image max(const Image& src, const ImageOrNumbers& other) {
    return cloom::max(src, other);
}

Image mean(const Image& src, const std::optional<Image>& mask) {
    cloom::mean(src);
    cloom::mean(src, {});
    return cloom::mean(src, mask);
}

std::array<Image, 2> mean_std_dev(const Image& src, const std::optional<Image>& mask) {
    cloom::mean_std_dev(src);
    cloom::mean_std_dev(src, {});
    return cloom::mean_std_dev(src, mask);
}

Image median_blur(const Image& src, int ksize, Border border, double border_value) {
    cloom::median_blur(src, ksize);
    return cloom::median_blur(src, ksize, border, border_value);
}

Image merge(const Image& src, const Image& second, const std::optional<Image>& third,
            const std::optional<Image>& fourth) {
    cloom::merge(src, second);
    cloom::merge(src, second, {});
    return cloom::merge(src, second, third, fourth);
}

Image min(const Image& src, const ImageOrNumbers& other) {
    return cloom::min(src, other);
}

std::array<Image, 2> min_max(const Image& src, const std::optional<Image>& mask) {
    cloom::min_max(src);
    cloom::min_max(src, {});
    return cloom::min_max(src, mask);
}

std::array<Image, 4> min_max_loc(const Image& src, const std::optional<Image>& mask) {
    cloom::min_max_loc(src);
    cloom::min_max_loc(src, {});
    return cloom::min_max_loc(src, mask);
}

Image moments(const Image& src, bool binary_image) {
    cloom::moments(src);
    return cloom::moments(src, binary_image);
}

Image morphology_ex(const Image& src, MorphType op, Size ksize, Size anchor, int iterations, MorphShape shape,
                    const std::optional<List>& element, std::optional<Border> border, double border_value) {
    cloom::morphology_ex(src, op);
    cloom::morphology_ex(src, op, {3, 5});
    return cloom::morphology_ex(src, op, ksize, anchor, iterations, shape, element, border, border_value);
}

Image multiply(const Image& src, const ImageOrNumbers& other, double scale, std::optional<Type> type) {
    cloom::multiply(src, other);
    return cloom::multiply(src, other, scale, type);
}

Image negate(const Image& src) {
    return cloom::negate(src);
}

Image norm(const Image& src, NormType norm_type, const std::optional<Image>& mask,
           const std::optional<Image>& other) {
    cloom::norm(src);
    return cloom::norm(src, norm_type, mask, other);
}

Image normalize(const Image& src, double alpha, double beta, Normalization norm_type,
                std::optional<Type> type, const std::optional<Image>& mask) {
    cloom::normalize(src);
    return cloom::normalize(src, alpha, beta, norm_type, type, mask);
}

Image patch_nans(const Image& src, double val) {
    cloom::patch_nans(src);
    return cloom::patch_nans(src, val);
}

Image phase(const Image& x, const Image& y, bool angle_in_degrees) {
    cloom::phase(x, y);
    return cloom::phase(x, y, angle_in_degrees);
}

std::array<Image, 2> polar_to_cart(const Image& magnitude, const Image& angle, bool angle_in_degrees) {
    cloom::polar_to_cart(magnitude, angle);
    return cloom::polar_to_cart(magnitude, angle, angle_in_degrees);
}

Image porter_duff(const Image& src, const Image& other, BlendMode mode, bool premultiplied) {
    cloom::porter_duff(src, other);
    return cloom::porter_duff(src, other, mode, premultiplied);
}

Image pow(const Image& src, double power) {
    return cloom::pow(src, power);
}

Image premultiply(const Image& src) {
    return cloom::premultiply(src);
}

Image pyr_down(const Image& src, Border border, double border_value) {
    cloom::pyr_down(src);
    return cloom::pyr_down(src, border, border_value);
}

Image pyr_up(const Image& src, std::optional<Size> dstsize) {
    cloom::pyr_up(src);
    cloom::pyr_up(src, {});
    return cloom::pyr_up(src, dstsize);
}

Image reduce(const Image& src, int dim, ReduceType rtype, std::optional<Type> type) {
    cloom::reduce(src, dim);
    return cloom::reduce(src, dim, rtype, type);
}

Image remap(const Image& src, const Image& map1, const std::optional<Image>& map2,
            Interpolation interpolation, Border border, double border_value) {
    cloom::remap(src, map1);
    cloom::remap(src, map1, {});
    return cloom::remap(src, map1, map2, interpolation, border, border_value);
}

Image reorder_channels(const Image& src, const List& order) {
    return cloom::reorder_channels(src, order);
}

Image repeat(const Image& src, int ny, int nx) {
    return cloom::repeat(src, ny, nx);
}

Image resize(const Image& src, int width, int height, Interpolation interpolation) {
    cloom::resize(src, width, height);
    return cloom::resize(src, width, height, interpolation);
}

Image rotate(const Image& src, Rotation rotate_code) {
    return cloom::rotate(src, rotate_code);
}

Image scale_add(const Image& src, double alpha, const Image& other) {
    return cloom::scale_add(src, alpha, other);
}

Image scharr(const Image& src, int dx, int dy, double scale, double delta, std::optional<Type> type,
             Border border, double border_value) {
    cloom::scharr(src, dx, dy);
    return cloom::scharr(src, dx, dy, scale, delta, type, border, border_value);
}

Image select(const Image& src, const Image& mask, const ImageOrNumbers& other) {
    cloom::select(src, mask);
    return cloom::select(src, mask, other);
}

Image sep_filter_2d(const Image& src, const List& kernel_x, const List& kernel_y, Size anchor, double delta,
                    std::optional<Type> type, Border border, double border_value) {
    cloom::sep_filter_2d(src, kernel_x, kernel_y);
    cloom::sep_filter_2d(src, kernel_x, kernel_y, {3, 5});
    return cloom::sep_filter_2d(src, kernel_x, kernel_y, anchor, delta, type, border, border_value);
}

Image sobel(const Image& src, int dx, int dy, int ksize, double scale, double delta, std::optional<Type> type,
            Border border, double border_value) {
    cloom::sobel(src, dx, dy);
    return cloom::sobel(src, dx, dy, ksize, scale, delta, type, border, border_value);
}

Image sobel_magnitude(const Image& src, Border border, double border_value) {
    cloom::sobel_magnitude(src);
    return cloom::sobel_magnitude(src, border, border_value);
}

std::vector<Image> split(const Image& src) {
    return cloom::split(src);
}

Image sqrt(const Image& src) {
    return cloom::sqrt(src);
}

Image subtract(const Image& src, const ImageOrNumbers& other, std::optional<Type> type) {
    cloom::subtract(src, other);
    cloom::subtract(src, other, {});
    return cloom::subtract(src, other, type);
}

Image sum(const Image& src, const std::optional<Image>& mask) {
    cloom::sum(src);
    cloom::sum(src, {});
    return cloom::sum(src, mask);
}

Image tensor_transform(const Image& src, Size size, const std::optional<List>& boxes, bool letterbox) {
    cloom::tensor_transform(src, size);
    cloom::tensor_transform(src, size, {});
    return cloom::tensor_transform(src, size, boxes, letterbox);
}

Image threshold(const Image& src, const ImageOrNumbers& thresh, std::optional<double> maxval,
                ThresholdMode mode) {
    cloom::threshold(src, thresh);
    cloom::threshold(src, thresh, {});
    return cloom::threshold(src, thresh, maxval, mode);
}

Image threshold_level(const Image& src, LevelMethod method) {
    cloom::threshold_level(src);
    return cloom::threshold_level(src, method);
}

Image threshold_otsu(const Image& src, std::optional<double> maxval, ThresholdMode mode) {
    cloom::threshold_otsu(src);
    cloom::threshold_otsu(src, {});
    return cloom::threshold_otsu(src, maxval, mode);
}

Image thumbnail(const Image& src, Size size) {
    return cloom::thumbnail(src, size);
}

Image to_tensor(const Image& src, Size size, const std::optional<List>& boxes, bool letterbox,
                const ImageOrNumbers& mean, const ImageOrNumbers& std, TensorLayout layout, Type type,
                double pad, std::optional<double> quantum, std::optional<double> zero_point) {
    cloom::to_tensor(src, size);
    cloom::to_tensor(src, size, {});
    return cloom::to_tensor(src, size, boxes, letterbox, mean, std, layout, type, pad, quantum, zero_point);
}

Image to_yuv(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range) {
    cloom::to_yuv(src);
    return cloom::to_yuv(src, format, matrix, range);
}

std::array<Image, 3> to_yuv_planes(const Image& src, YuvFormat format, YuvMatrix matrix, YuvRange range) {
    cloom::to_yuv_planes(src);
    return cloom::to_yuv_planes(src, format, matrix, range);
}

Image transform(const Image& src, const ImageOrNumbers& m) {
    return cloom::transform(src, m);
}

Image transpose(const Image& src) {
    return cloom::transpose(src);
}

Image unpremultiply(const Image& src) {
    return cloom::unpremultiply(src);
}

Image vconcat(const Image& src, const Image& other) {
    return cloom::vconcat(src, other);
}

Image warp_affine(const Image& src, const List& m, std::optional<Size> dsize, Interpolation interpolation,
                  bool inverse_map, Border border, double border_value) {
    cloom::warp_affine(src, m);
    cloom::warp_affine(src, m, {});
    return cloom::warp_affine(src, m, dsize, interpolation, inverse_map, border, border_value);
}

Image warp_perspective(const Image& src, const List& m, std::optional<Size> dsize,
                       Interpolation interpolation, bool inverse_map, Border border, double border_value) {
    cloom::warp_perspective(src, m);
    cloom::warp_perspective(src, m, {});
    return cloom::warp_perspective(src, m, dsize, interpolation, inverse_map, border, border_value);
}

Image warp_polar(const Image& src, const List& center, double max_radius, std::optional<Size> dsize,
                 Interpolation interpolation, bool log, bool inverse_map) {
    cloom::warp_polar(src, center, max_radius);
    cloom::warp_polar(src, center, max_radius, {});
    return cloom::warp_polar(src, center, max_radius, dsize, interpolation, log, inverse_map);
}

void add_vision_operators() {
    return cloom::add_vision_operators();
}

Image color_disparity(const Image& src, std::optional<int> max_disparity) {
    cloom::color_disparity(src);
    cloom::color_disparity(src, {});
    return cloom::color_disparity(src, max_disparity);
}

Image color_flow(const Image& src, std::optional<double> max_length) {
    cloom::color_flow(src);
    cloom::color_flow(src, {});
    return cloom::color_flow(src, max_length);
}

std::array<Image, 3> connected_components(const Image& src, int connectivity) {
    cloom::connected_components(src);
    return cloom::connected_components(src, connectivity);
}

Image draw_lines(const Image& src, const Image& lines, const std::optional<List>& color) {
    cloom::draw_lines(src, lines);
    cloom::draw_lines(src, lines, {});
    return cloom::draw_lines(src, lines, color);
}

Image draw_matches(const Image& src, const Image& points, const Image& other, const Image& other_points,
                   const Image& matches, const std::optional<List>& color) {
    cloom::draw_matches(src, points, other, other_points, matches);
    cloom::draw_matches(src, points, other, other_points, matches, {});
    return cloom::draw_matches(src, points, other, other_points, matches, color);
}

Image draw_points(const Image& src, const Image& points, const std::optional<List>& color, int radius) {
    cloom::draw_points(src, points);
    cloom::draw_points(src, points, {});
    return cloom::draw_points(src, points, color, radius);
}

Image fast(const Image& src, int threshold, bool nonmax_suppression) {
    cloom::fast(src);
    return cloom::fast(src, threshold, nonmax_suppression);
}

Image good_features_to_track(const Image& src, int max_corners, double quality_level, double min_distance,
                             const std::optional<Image>& mask, int block_size, bool use_harris_detector,
                             double k) {
    cloom::good_features_to_track(src, max_corners, quality_level, min_distance);
    cloom::good_features_to_track(src, max_corners, quality_level, min_distance, {});
    return cloom::good_features_to_track(src, max_corners, quality_level, min_distance, mask, block_size,
                                         use_harris_detector, k);
}

Image hough_lines(const Image& src, double rho, double theta, int threshold, double min_theta,
                  std::optional<double> max_theta) {
    cloom::hough_lines(src, rho, theta, threshold);
    return cloom::hough_lines(src, rho, theta, threshold, min_theta, max_theta);
}

Image hough_lines_p(const Image& src, double rho, double theta, int threshold, double min_line_length,
                    double max_line_gap) {
    cloom::hough_lines_p(src, rho, theta, threshold);
    return cloom::hough_lines_p(src, rho, theta, threshold, min_line_length, max_line_gap);
}

Image match_descriptors(const Image& query, const Image& train, std::optional<DescriptorNorm> norm, int k,
                        std::optional<double> ratio, bool cross_check) {
    cloom::match_descriptors(query, train);
    cloom::match_descriptors(query, train, {});
    return cloom::match_descriptors(query, train, norm, k, ratio, cross_check);
}

std::array<Image, 2> mog2(const Image& src, const std::optional<Image>& model, int history,
                          double var_threshold, bool detect_shadows, std::optional<double> learning_rate) {
    cloom::mog2(src);
    cloom::mog2(src, {});
    return cloom::mog2(src, model, history, var_threshold, detect_shadows, learning_rate);
}

Image nl_means(const Image& src, double h, int template_window_size, int search_window_size, double h_color) {
    cloom::nl_means(src);
    return cloom::nl_means(src, h, template_window_size, search_window_size, h_color);
}

Image optical_flow_farneback(const Image& src, const Image& next, double pyr_scale, int levels, int win_size,
                             int iterations, int poly_n, double poly_sigma) {
    cloom::optical_flow_farneback(src, next);
    return cloom::optical_flow_farneback(src, next, pyr_scale, levels, win_size, iterations, poly_n,
                                         poly_sigma);
}

std::array<Image, 3> optical_flow_pyr_lk(const Image& src, const Image& next, const Image& points,
                                         Size win_size, int max_level, int iterations, double epsilon,
                                         double min_eig_threshold) {
    cloom::optical_flow_pyr_lk(src, next, points);
    cloom::optical_flow_pyr_lk(src, next, points, {3, 5});
    return cloom::optical_flow_pyr_lk(src, next, points, win_size, max_level, iterations, epsilon,
                                      min_eig_threshold);
}

std::array<Image, 2> orb(const Image& src, int max_features, double scale_factor, int levels,
                         int fast_threshold) {
    cloom::orb(src);
    return cloom::orb(src, max_features, scale_factor, levels, fast_threshold);
}

Image stereo_bm(const Image& src, const Image& right, int num_disparities, int block_size,
                int texture_threshold, int uniqueness_ratio) {
    cloom::stereo_bm(src, right);
    return cloom::stereo_bm(src, right, num_disparities, block_size, texture_threshold, uniqueness_ratio);
}

}  // namespace released
