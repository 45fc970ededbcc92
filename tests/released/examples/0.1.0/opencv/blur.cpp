// Runs cv::blur on the device of a vendor. Usage: blur amd
#include <cloom/opencv.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    cloom::opencv::bind(cloom::Device(argc > 1 ? argv[1] : "gpu"));
    const cv::UMat gray(480, 640, CV_8UC1, cv::Scalar(90));
    cv::UMat soft;
    cv::blur(gray, soft, {7, 7});
    std::cout << cv::ocl::Device::getDefault().name() << ": " << cv::mean(soft)[0] << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
