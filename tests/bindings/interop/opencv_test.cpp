#include "calls.hpp"
#include "noise.hpp"

#include <gtest/gtest.h>
#include <cloom/opencv.hpp>
#include <opencv2/imgproc.hpp>

#include <future>

namespace cloom::test {
namespace {

using opencv::Order;

cv::Mat random_mat(int rows, int columns, int type) {
    cv::Mat matrix(rows, columns, type);
    cv::randu(matrix, 0, 200);
    return matrix;
}

bool same(cv::InputArray a, cv::InputArray b) {
    return a.type() == b.type() && cv::norm(a.getMat(), b.getMat(), cv::NORM_INF) == 0;
}

TEST(Mat, ARoiGoesInAndOutInItsOwnOrder) {
    const cv::Mat whole = random_mat(9, 12, CV_8UC3);
    const cv::Rect part(2, 3, 7, 5);
    cv::Mat expected;
    cv::cvtColor(whole(part), expected, cv::COLOR_BGR2GRAY);
    EXPECT_TRUE(same(opencv::to_mat(gray(opencv::from_mat(whole(part), Order::bgr)), Order::bgr), expected));
    cv::Mat target = whole.clone(), roi = target(part);
    opencv::to_mat(opencv::from_mat(whole(part), Order::rgb), Order::bgr, roi);
    expected = whole.clone();
    cv::cvtColor(whole(part), expected(part), cv::COLOR_RGB2BGR);
    EXPECT_TRUE(same(target, expected));
}

TEST(Mat, EachTypeComesBack) {
    for (const int type : {CV_8SC1, CV_16UC2, CV_16SC3, CV_32SC4, CV_32FC1, CV_64FC2}) {
        const cv::Mat matrix = random_mat(3, 5, type);
        EXPECT_TRUE(same(opencv::to_mat(opencv::from_mat(matrix, Order::rgb), Order::rgb), matrix)) << type;
    }
    EXPECT_NE(refusal([] { opencv::from_mat({}, Order::bgr); }).find("empty"), std::string::npos);
}

TEST(UMat, ARoiIsChangedInPlace) {
    opencv::bind();
    cv::Mat expected = random_mat(30, 41, CV_8UC3);
    cv::UMat whole;
    expected.copyTo(whole);
    const cv::Rect part(3, 2, 31, 25);
    cv::UMat roi = whole(part);
    opencv::to_umat(box_blur(opencv::from_umat(roi, Order::bgr), 3), Order::bgr, roi);
    cv::blur(expected(part).clone(), expected(part), {3, 3});
    EXPECT_TRUE(same(whole, expected));
}

/// OpenCV, cloom, and OpenCV again.
cv::UMat chain(const cv::UMat& frame, int number) {
    cv::UMat brighter, result;
    cv::add(frame, cv::Scalar::all(number % 50), brighter);
    cv::bitwise_not(opencv::to_umat(dilate(opencv::from_umat(brighter, Order::bgr)), Order::bgr), result);
    return result;
}

cv::Mat on_the_host(const cv::Mat& frame, int number) {
    cv::Mat result;
    cv::dilate(frame + cv::Scalar::all(number % 50), result, {});
    return ~result;
}

TEST(UMat, AChainMakesNoTransfer) {
    opencv::bind();
    const cv::Mat frame = random_mat(23, 37, CV_8UC3);
    cv::UMat on_device;
    frame.copyTo(on_device);
    const std::pair before(kernels() + (is_mocked() ? 3 : 0), copies());
    const cv::UMat result = chain(on_device, 7);
    EXPECT_EQ(std::pair(kernels(), copies()), before);
    EXPECT_TRUE(same(result, on_the_host(frame, 7)));
}

TEST(UMat, FourThreadsRunTenThousandFramesInLevelMemory) {
    const cv::Mat frame = random_mat(16, 24, CV_8UC3);
    const auto run = [&](int frames) {
        std::vector<std::future<int>> threads(4);
        for (std::future<int>& thread : threads) {
            thread = std::async(std::launch::async, [&] {
                opencv::bind();
                cv::UMat on_device;
                frame.copyTo(on_device);
                int right = 0;
                for (int i = 0; i < frames / 4; ++i)
                    right += same(chain(on_device, i), on_the_host(frame, i)) ? 1 : 0;
                return right;
            });
        }
        for (std::future<int>& thread : threads) EXPECT_EQ(thread.get(), frames / 4);
        return std::pair(ask_mock("mock_live_objects"), counters().buffers_in_use);
    };
    const auto [objects, buffers] = run(400);
    const auto [objects_later, buffers_later] = run(10000);
    EXPECT_EQ(buffers_later, buffers);
    // OpenCV's pool and its callbacks may each hold a few more for a while.
    EXPECT_LT(objects_later, objects + 40);
}

TEST(UMat, AThreadThatIsNotBoundIsTold) {
    cv::ocl::setUseOpenCL(false);
    const cv::UMat early(4, 4, CV_8UC1, cv::Scalar(1));
    EXPECT_NE(refusal([&] { opencv::from_umat(early, Order::rgb); }).find("on this thread"),
              std::string::npos);
    opencv::bind();
    EXPECT_NE(refusal([&] { opencv::from_umat(early, Order::rgb); }).find("was made while"),
              std::string::npos);
}

// It must be the first in its process to use OpenCV's OpenCL.
TEST(Join, CloomWorksInOpenCvsOwnContext) {
    const Device device = opencv::join();
    EXPECT_EQ(Device(), device);
    EXPECT_EQ(opencl::handles(device).queue, cv::ocl::Queue::getDefault().ptr());
    const cv::Mat frame = random_mat(5, 9, CV_8UC1);
    EXPECT_TRUE(same(opencv::to_umat(negate(opencv::from_mat(frame, Order::rgb)), Order::rgb), ~frame));
}

}  // namespace
}  // namespace cloom::test
