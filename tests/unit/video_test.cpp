#include <cloom/cloom.hpp>
#include <cloom/video.hpp>

#include <gtest/gtest.h>

#include <random>

namespace cloom {
namespace {

class VideoFile : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove(path); }

    static Image flat(std::uint8_t level) {
        const std::vector<std::uint8_t> samples(24, level);
        return Image(ConstView{samples.data(), Type::u8, {6, 4}});
    }

    const std::filesystem::path path =
        testing::TempDir() + "cloom_" + std::to_string(std::random_device()()) + ".y4m";
};

TEST_F(VideoFile, GivesBackItsFramesAndTheirTimes) {
    VideoWriter writer(path, {.rate = 10});
    for (const std::uint8_t level : {7, 8, 9}) writer.write(flat(level));
    writer.close();

    VideoReader reader(path);
    EXPECT_EQ(reader.info().frames, 3);
    EXPECT_EQ(file_info(path).rate, 10);
    int count = 0;
    for (; const auto frame = reader.read(); ++count) {
        EXPECT_DOUBLE_EQ(frame->time, count / 10.0);
        frame->image.view([&](const ConstView& view) {
            EXPECT_EQ(*static_cast<const std::uint8_t*>(view.data), 7 + count);
        });
    }
    EXPECT_EQ(count, 3);
}

TEST_F(VideoFile, DoesNotAppearUnlessItIsClosed) {
    VideoWriter(path).write(flat(1));
    EXPECT_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace cloom
