#include <cloom/cloom.hpp>
#include <cloom/vision.hpp>

#include <gtest/gtest.h>

namespace cloom {
namespace {

/// Black, with a gray square of 8 at (left, 20).
Image square_at(int left) {
    std::vector<std::uint8_t> pixels(std::size_t{64} * 48);
    for (int i = 0; i < 64; ++i) pixels.at((20 + i / 8) * 64 + left + i % 8) = 200;
    return Image({pixels.data(), Type::u8, {64, 48}});
}

TEST(Vision, TracksTheCornersOfASquare) {
    const Image corners = good_features_to_track(square_at(10), 0, 0.5, 3);
    const auto [places, status, error] = optical_flow_pyr_lk(square_at(10), square_at(12), corners);
    ASSERT_EQ(status.to_vector<std::uint8_t>(), std::vector<std::uint8_t>(4, 1));
    const std::vector<float> before = corners.to_vector<float>(), after = places.to_vector<float>();
    for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR(after[2 * i], before[3 * i] + 2, 0.05);
        EXPECT_NEAR(after[2 * i + 1], before[3 * i + 1], 0.05);
    }
}

TEST(Vision, JoinsPipelinesOnceAdded) {
    add_vision_operators();
    const Image stats = Pipeline("labels, stats, centroids = connected_components; stats")(square_at(10));
    EXPECT_EQ(stats.to_vector<int>(), (std::vector{0, 0, 64, 48, 64 * 47, 10, 20, 8, 8, 64}));
    EXPECT_TRUE(Pipeline("fast(250)")(square_at(10)).to_vector<float>().empty());
}

}  // namespace
}  // namespace cloom
