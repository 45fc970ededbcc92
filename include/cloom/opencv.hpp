#pragma once

#include <cloom/cloom.hpp>
#include <cloom/opencl.hpp>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

/// cloom beside OpenCV 4.5 or later. This is all in the header, so the library itself needs no OpenCV.
namespace cloom::opencv {

/// The order of the colours on OpenCV's side, where there are 3 or 4 channels. cloom's own is RGB(A).
enum class Order {
    bgr,  ///< as `cv::imread` gives; red and blue change places, in the same kernel as the next step
    rgb,  ///< the channels stay as they are, also for what is no colour
};

namespace detail {

/// In the order of `Type`; -1 where this OpenCV has none.
#ifdef CV_32U
inline constexpr std::array depths{CV_8U,  CV_8S,  CV_16U, CV_16S, CV_32U, CV_32S,
                                   CV_16F, CV_32F, CV_64S, CV_64F, -1};
#else
inline constexpr std::array depths{CV_8U, CV_8S, CV_16U, CV_16S, -1, CV_32S, CV_16F, CV_32F, -1, CV_64F, -1};
#endif

template <class Matrix>
Type type_in(const Matrix& matrix) {
    if (matrix.empty()) throw UsageError("the matrix is empty; did cv::imread fail?");
    if (matrix.dims > 2) throw UsageError("the matrix has more than two axes; reshape it");
    const auto found = std::ranges::find(depths, matrix.depth());
    if (found == depths.end()) throw UsageError("cloom has no type for " + cv::typeToString(matrix.type()));
    return static_cast<Type>(found - depths.begin());
}

template <class Matrix>
Shape shape_of(const Matrix& matrix) {
    return {matrix.cols, matrix.rows, matrix.channels()};
}

template <class Matrix>
std::size_t stride_of(const Matrix& matrix) {
    return matrix.rows > 1 ? matrix.step[0] : 0;
}

/// As OpenCV's own functions do, it keeps a target that fits, which may be a ROI.
template <class Matrix>
void make_room(const Image& image, Matrix& target) {
    const Shape& shape = image.shape();
    const int depth = depths.at(static_cast<std::size_t>(image.type()));
    if (depth < 0)
        throw UsageError("this OpenCV has no " + std::string(name_of(image.type())) + "; use convert first");
    target.create(static_cast<int>(shape.height * shape.batch), static_cast<int>(shape.width),
                  CV_MAKETYPE(depth, shape.channels));
}

inline Image in_order(const Image& image, Order order) {
    const int channels = image.shape().channels;
    if (order == Order::rgb || channels < 3) return image;
    return reorder_channels(image, channels == 3 ? List{{2, 1, 0}} : List{{2, 1, 0, 3}});
}

inline void need_opencl() {
    if (cv::ocl::haveOpenCL()) return;
    const std::string& build = cv::getBuildInformation();
    const std::size_t line = build.find("  OpenCL:");
    throw Error(
        line == std::string::npos || build.compare(build.find_first_not_of(' ', line + 9), 3, "YES") != 0
            ? "this OpenCV was built without OpenCL, so a UMat never reaches a device; install a build "
              "with WITH_OPENCL=ON, or use from_mat and to_mat"
            : "OpenCV finds no OpenCL driver: OPENCV_OPENCL_RUNTIME or OPENCV_OPENCL_DEVICE turns it off, "
              "or it opens another loader than cloom does; 'cloom doctor' says more");
}

/// The devices that OpenCV has been bound to. OpenCV releases a context that it did not retain, so they are
/// never destroyed.
struct Bindings {
    std::mutex mutex;
    std::map<void*, std::pair<Device, cv::ocl::OpenCLExecutionContext>> by_context;
};

inline Bindings& bindings() {
    static auto* const all = new Bindings();
    return *all;
}

inline cl_command_queue queue() {
    return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

/// The device on which this thread's UMats lie.
inline Device device() {
    need_opencl();
    if (!cv::ocl::useOpenCL())
        throw UsageError(
            "OpenCV uses no OpenCL device on this thread; call cloom::opencv::bind in it before you make a "
            "UMat");
    const std::scoped_lock lock(bindings().mutex);
    const auto found = bindings().by_context.find(cv::ocl::Context::getDefault().ptr());
    return found != bindings().by_context.end() ? found->second.first : opencl::adopt(queue());
}

inline opencl::Buffer rows_of(const cv::UMat& matrix, cv::AccessFlag access) {
    const Type type = type_in(matrix);
    if (matrix.u->handle == nullptr)
        throw UsageError(
            "the UMat was made while OpenCV used no OpenCL device; call cloom::opencv::bind first");
    return {static_cast<cl_mem>(matrix.handle(access)), type, shape_of(matrix), stride_of(matrix),
            matrix.offset};
}

}  // namespace detail

/// Makes OpenCV run this thread's `UMat` work on cloom's device.
inline void bind(const Device& device = {}) {
    detail::need_opencl();
    const opencl::Handles own = opencl::handles(device);
    const std::scoped_lock lock(detail::bindings().mutex);
    auto& known = detail::bindings().by_context;
    try {
        if (!known.contains(own.context)) {
            auto made = cv::ocl::OpenCLExecutionContext::create(device.info().platform, own.platform,
                                                                own.context, own.device);
            known.try_emplace(own.context, device, std::move(made));
        }
        known.at(own.context).second.bind();
        cv::ocl::setUseOpenCL(true);
    } catch (const cv::Exception& error) {
        throw Error(
            "OpenCV cannot use " + device.info().name +
            "; it may open another loader than cloom does, and 'cloom doctor' says more: " + error.err);
    }
}

/// The other way round: makes the device that OpenCV uses on this thread cloom's default, with OpenCV's
/// context and queue.
inline Device join() {
    const Device device = detail::device();
    set_default_device(device);
    return device;
}

/// Copies a matrix or a ROI to the device.
inline Image from_mat(const cv::Mat& matrix, Order order, const Device& device = {}) {
    return detail::in_order(
        Image({matrix.data, detail::type_in(matrix), detail::shape_of(matrix), detail::stride_of(matrix)},
              device),
        order);
}

/// Computes the image and copies it to the host. A target of its size and type is kept, so it may be a ROI.
inline void to_mat(const Image& image, Order order, cv::Mat& target) {
    detail::make_room(image, target);
    detail::in_order(image, order)
        .read({target.data, image.type(), image.shape(), detail::stride_of(target)});
}

inline cv::Mat to_mat(const Image& image, Order order) {
    cv::Mat matrix;
    to_mat(image, order, matrix);
    return matrix;
}

/// Uses a matrix or a ROI in place, on OpenCV's device. It must not change until the results that read it are
/// computed.
inline Image from_umat(const cv::UMat& matrix, Order order) {
    const Device device = detail::device();
    const opencl::Buffer rows = detail::rows_of(matrix, cv::ACCESS_READ);
    opencl::order(detail::queue(), opencl::handles(device).queue);
    return detail::in_order(opencl::import_buffer(rows, device, std::make_shared<cv::UMat>(matrix)), order);
}

/// Queues the image's work so that its last kernel writes to the target, ahead of OpenCV's next call.
inline void to_umat(const Image& image, Order order, cv::UMat& target) {
    if (image.device() != detail::device())
        throw UsageError(
            "the image is not on OpenCV's device; call cloom::opencv::bind or join before you make it");
    detail::make_room(image, target);
    opencl::Buffer rows = detail::rows_of(target, cv::ACCESS_RW);
    rows.shape = image.shape();
    auto* const own = opencl::handles(image.device()).queue;
    opencl::order(detail::queue(), own);
    opencl::write_buffer(detail::in_order(image, order), rows);
    opencl::order(own, detail::queue());
}

inline cv::UMat to_umat(const Image& image, Order order) {
    cv::UMat matrix;
    to_umat(image, order, matrix);
    return matrix;
}

}  // namespace cloom::opencv
