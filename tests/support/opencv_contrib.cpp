// The two references that OpenCV's Python package lacks, from Debian's OpenCV. opencv_contrib.py calls them.
#include <opencv2/optflow.hpp>
#include <opencv2/superres.hpp>

namespace {

using Forest = cv::optflow::GPCForest<5>;

class Frames : public cv::superres::FrameSource {
public:
    explicit Frames(std::vector<cv::Mat> frames) : frames_(std::move(frames)) {}

    void nextFrame(cv::OutputArray frame) override {
        next_ < frames_.size() ? frames_[next_++].copyTo(frame) : frame.release();
    }
    void reset() override { next_ = 0; }

private:
    std::vector<cv::Mat> frames_;
    std::size_t next_ = 0;
};

}  // namespace

/// Enlarges the middle one of an odd number of frames. The result is `scale` times as large, less a margin of
/// 7 pixels.
extern "C" void super_resolve(uchar* frames, int count, int height, int width, int channels, int scale,
                              int iterations, uchar* result) {
    const cv::Mat all(count * height, width, CV_8UC(channels), frames);
    std::vector<cv::Mat> each(count);
    for (int i = 0; i < count; ++i) each[i] = all.rowRange(i * height, (i + 1) * height);
    const auto method = cv::superres::createSuperResolution_BTVL1();
    method->setScale(scale);
    method->setIterations(iterations);
    method->setTemporalAreaRadius(count / 2);
    method->setInput(cv::makePtr<Frames>(each));
    cv::Mat frame;
    for (int i = 0; i <= count / 2; ++i) method->nextFrame(frame);
    frame.copyTo(cv::Mat(scale * height - 14, scale * width - 14, CV_8UC(channels), result));
}

/// The pictures are BGR.
extern "C" Forest* train_forest(uchar* first, uchar* second, float* flow, int height, int width) {
    auto forest = std::make_unique<Forest>();
    forest->train(std::vector{cv::Mat(height, width, CV_8UC3, first)},
                  std::vector{cv::Mat(height, width, CV_8UC3, second)},
                  std::vector{cv::Mat(height, width, CV_32FC2, flow)},
                  cv::optflow::GPCTrainingParams(20, 3, cv::optflow::GPC_DESCRIPTOR_WHT, false));
    return forest.release();
}

/// `pairs` has room for a row of four numbers for each pixel. It gives the number of rows.
extern "C" int match_patches(const Forest* forest, uchar* first, uchar* second, int height, int width,
                             cv::Vec4i* pairs) {
    std::vector<std::pair<cv::Point2i, cv::Point2i>> found;
    forest->findCorrespondences(cv::Mat(height, width, CV_8UC3, first),
                                cv::Mat(height, width, CV_8UC3, second), found);
    for (const auto& [from, to] : found) *pairs++ = {from.x, from.y, to.x, to.y};
    return static_cast<int>(found.size());
}
