#include "calibration/internal/lens.hpp"

#include <algorithm>

namespace cloom::vision {
namespace {

constexpr Matrix identity{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// Of a projection matrix, which stereo calibration gives, it takes the first three columns.
Matrix matrix_in(const char* name, const List& list) {
    const std::size_t columns = list.dims.size() == 2 && list.dims[1] == 4 ? 4 : 3;
    if (list.numbers.size() != 3 * columns) refuse_argument(name, "{} must have 3 rows of 3 numbers", name);
    Matrix matrix;
    for (std::size_t i = 0; i < matrix.size(); ++i) matrix[i] = list.numbers[i / 3 * columns + i % 3];
    return matrix;
}

/// For a sensor that is turned around its x axis, and then around its y axis.
Matrix tilt_by(double x, double y) {
    const Matrix turn = product_of({std::cos(y), 0, -std::sin(y), 0, 1, 0, std::sin(y), 0, std::cos(y)},
                                   {1, 0, 0, 0, std::cos(x), std::sin(x), 0, -std::sin(x), std::cos(x)});
    return product_of({turn[8], 0, -turn[2], 0, turn[8], -turn[5], 0, 0, 1}, turn);
}

}  // namespace

std::array<Image, 2> Lens::maps(Size size, std::int64_t batch, const Device& device) const {
    std::vector<double> terms = dist_coeffs.numbers;
    if (std::ranges::count(std::array<std::size_t, 5>{4, 5, 8, 12, 14}, terms.size()) == 0)
        refuse_argument("dist_coeffs", "dist_coeffs must have 4, 5, 8, 12 or 14 numbers, but has {}",
                        terms.size());
    terms.resize(14);
    Matrix camera = matrix_in("camera_matrix", camera_matrix);
    const Matrix ideal = new_camera_matrix ? matrix_in("new_camera_matrix", *new_camera_matrix) : camera;
    const std::optional<Matrix> to_ray =
        inverse_of(product_of(ideal, rotation ? matrix_in("r", *rotation) : identity));
    if (!to_ray) refuse("the camera's matrix has no inverse");
    // OpenCV's model of a lens has no skew.
    camera[1] = 0;
    const Matrix to_pixel = product_of(camera, tilt_by(terms[12], terms[13]));
    std::vector<float> table(to_ray->begin(), to_ray->end());
    table.insert(table.end(), to_pixel.begin(), to_pixel.end());
    table.insert(table.end(), terms.begin(), terms.end());
    const auto is_zero = [](double term) { return term == 0; };
    const bool is_plain = std::all_of(terms.begin() + 5, terms.end(), is_zero) && (*to_ray)[6] == 0 &&
                          (*to_ray)[7] == 0 && (*to_ray)[8] == 1 && to_pixel[8] == 1;
    return primitive::lens_maps(Image(table, device), is_plain, size, static_cast<int>(batch));
}

}  // namespace cloom::vision
