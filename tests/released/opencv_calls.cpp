// Uses each released name of <cloom/opencv.hpp>. It is enough that this compiles and links.
#include "promises.hpp"

#include <cloom/opencv.hpp>

namespace released {

using namespace cloom;
using opencv::Order;

static_assert(count_from_zero(Order::bgr, Order::rgb));

void beside_opencv(const Image& image, const Device& device, Order order, cv::Mat& mat, cv::UMat& umat) {
    opencv::bind();
    opencv::bind(device);
    is<Device>(opencv::join());
    is<Image>(opencv::from_mat(std::as_const(mat), order));
    is<Image>(opencv::from_mat(mat, order, device));
    opencv::to_mat(image, order, mat);
    is<cv::Mat>(opencv::to_mat(image, order));
    is<Image>(opencv::from_umat(std::as_const(umat), order));
    opencv::to_umat(image, order, umat);
    is<cv::UMat>(opencv::to_umat(image, order));
}

}  // namespace released
