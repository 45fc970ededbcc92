#include "detail/grid.hpp"
#include "detail/lists.hpp"
#include "noise.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <thread>

namespace cloom::test {
namespace {

TEST(Image, ARepeatedPipelineKeepsItsColumnsAndItsGrid) {
    const std::vector<std::uint8_t> samples(1024, 7);
    const Image image(ConstView{samples.data(), Type::u8, {32, 32}}),
        wide(ConstView{samples.data(), Type::u8, {32, 16}});
    const Pipeline measures("negate | moments"), stretch("resize(16, 32) | negate");
    for (int call = 0; call < 4; ++call) {
        EXPECT_EQ(detail::column_names(measures(image)).front(), "m00");
        EXPECT_EQ(detail::grid_change_of(stretch(image)).stretch, 2);
        EXPECT_EQ(detail::grid_change_of(stretch(resize(wide, 32, 32))).stretch, 4);
    }
}

TEST(Image, TypedFunctionsMatchPipelineText) {
    const Image photo = noise_image({37, 23, 3});
    const Image typed =
        threshold(sobel_magnitude(gaussian_blur(gray(photo), {5, 3}, 0, 0, Border::constant, 9)), 40, {},
                  ThresholdMode::tozero);
    const Pipeline text(
        "gray | gaussian_blur([5, 3], border=constant, border_value=9) | sobel_magnitude | threshold(40, "
        "mode=tozero)");
    EXPECT_EQ(bytes_of(typed), bytes_of(text(photo)));
    const auto [least, greatest] = min_max(Image(std::vector<float>{3, -2, 7}));
    EXPECT_EQ(least.to_vector<float>(), std::vector<float>{-2});
    EXPECT_EQ(greatest.to_vector<float>(), std::vector<float>{7});
}

TEST(Image, NumbersAndTablesCanBeWrittenInPlace) {
    const Image photo = noise_image({37, 23, 3});
    const std::vector<Image> planes =
        split(filter_2d(multiply(add(photo, {1, 2, 3}), 0.5), {{0, 1}, {2, -1}}));
    const Pipeline text("add([1, 2, 3]) | multiply(0.5) | filter_2d([[0, 1], [2, -1]]) | extract_channel(2)");
    EXPECT_EQ(bytes_of(planes.at(2)), bytes_of(text(photo)));
    EXPECT_THROW(filter_2d(photo, {{1, 2}, {3}}), UsageError);
}

TEST(Image, MistakesAreThrownAtTheCall) {
    const Image bytes = noise_image({4, 4});
    EXPECT_EQ(refusal([&] { gaussian_blur(bytes, 4); }), "gaussian_blur: ksize must be odd, but is 4");
    EXPECT_EQ(refusal([&] { add(bytes, convert(bytes, Type::f32)); }),
              "add: other must be u8, but is f32; use convert(u8) first");
    EXPECT_EQ(
        refusal([&] { add(bytes, noise_image({5, 4})); }),
        "add: the images must have one size, but the first is 4x4, 1 channel and other is 5x4, 1 channel");
    EXPECT_EQ(refusal([&] { bytes.to_vector<float>(); }),
              "cannot read an image of 4x4, 1 channel, u8 into memory of 4x4, 1 channel, f32");
    EXPECT_EQ(refusal([] { noise_image({0, 5}); }),
              "an image needs at least one pixel, but this one is 0x5, 1 channel");
}

TEST(Image, ReadingIntoTheMiddleOfAnArrayChangesNothingElse) {
    Bytes canvas(std::size_t{7} * 5 * 3, 1);
    negate(Image(ConstView{Bytes(18).data(), Type::u8, {3, 2, 3}}))
        .read({&canvas[21 + 6], Type::u8, {3, 2, 3}, 21});
    for (std::size_t i = 0; i < canvas.size(); ++i) {
        const bool inside = i / 21 >= 1 && i / 21 < 3 && i % 21 >= 6 && i % 21 < 15;
        EXPECT_EQ(canvas[i], inside ? 255 : 1) << i;
    }
}

TEST(Image, AResultCanBeReadIntoTheMemoryThatItCameFrom) {
    const auto shifted = [](const Image& image) { return warp_affine(image, {{1, 0, 1, 0, 1, 1}}); };
    const Shape shape{1024, 1024};
    const auto memory = std::make_shared<Bytes>(noise(std::size_t{1} << 20U));
    const Bytes expected = bytes_of(shifted(noise_image(shape)));
    const View view{memory->data(), Type::u8, shape};
    shifted(Image::share(view, memory)).read(view);
    EXPECT_EQ(*memory, expected);
}

TEST(Image, FillWritesInPlace) {
    const Image ramp = Image::fill(Type::u8, {3, 2}, [](const View& view) {
        std::memcpy(view.data, "\1\2\3", 3);
        std::memcpy(static_cast<char*>(view.data) + view.pitch(), "\4\5\6", 3);
    });
    EXPECT_EQ(bytes_of(ramp), (Bytes{1, 2, 3, 4, 5, 6}));
}

TEST(Image, SharedMemoryIsHeldUntilTheResultIsComputed) {
    auto memory = std::make_shared<Bytes>(noise(64));
    const std::weak_ptr<Bytes> watch = memory;
    const Image result = negate(Image::share({memory->data(), Type::u8, {8, 8}}, memory));
    memory.reset();
    EXPECT_FALSE(watch.expired());
    evaluate({result});
    EXPECT_TRUE(watch.expired());
}

class SharedPitch : public testing::TestWithParam<const char*> {};

/// Rows that start anywhere, in memory that ends with the last sample.
TEST_P(SharedPitch, GivesWhatACopyGives) {
    const Pipeline pipeline(GetParam());
    for (const std::size_t gap : {0, 1, 5}) {
        const Shape shape{37, 9, 3};
        const std::size_t pitch = std::size_t{37} * 3 + gap;
        const auto memory = std::make_shared<Bytes>(noise(1 + 9 * pitch - gap));
        const ConstView view{memory->data() + 1, Type::u8, shape, pitch};
        EXPECT_EQ(bytes_of(pipeline(Image::share(view, memory))), bytes_of(pipeline(Image(view))))
            << "gap " << gap;
    }
}

INSTANTIATE_TEST_SUITE_P(Operators, SharedPitch,
                         testing::Values("negate", "gray | equalize_hist", "threshold(9)", "add(in)",
                                         "add_weighted(in, 0.5, 0.25)", "convert(f32)", "box_blur(3)",
                                         "gaussian_blur(5, border=wrap)", "median_blur(3)", "erode",
                                         "dilate(border=constant)", "sobel(1, 0)", "laplacian",
                                         "sobel_magnitude", "resize(20, 20)", "sum", "a, b = min_max; b",
                                         "histogram"));

TEST(Image, AGraphThatIsNeverReadStaysBounded) {
    const std::uint64_t before = counters().buffers_in_use;
    Image total(std::vector<float>{0});
    for (int i = 0; i < 2000; ++i) total = add(total, Image(std::vector<float>{1}));
    EXPECT_LT(counters().buffers_in_use - before, 300);
    EXPECT_EQ(total.to_vector<float>(), std::vector<float>{2000});
    EXPECT_EQ(counters().buffers_in_use - before, 1);
}

TEST(Image, ARepeatedEvaluationMakesNoPlanAndNoBuffer) {
    const Image photo = noise_image({64, 48, 3});
    const auto compute = [&](double level) { evaluate({threshold(equalize_hist(gray(photo)), level)}); };
    compute(0);
    const Counters before = counters();
    for (int level = 1; level < 20; ++level) compute(level);
    EXPECT_EQ(counters().plans_made, before.plans_made);
    EXPECT_EQ(counters().buffers_allocated, before.buffers_allocated);
    EXPECT_EQ(counters().buffers_in_use, before.buffers_in_use);
}

TEST(Image, ThreadsShareLazyImages) {
    const Image dark = negate(noise_image({37, 23}));
    std::vector<Bytes> results(4);
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (Bytes& result : results) {
        threads.emplace_back([&] {
            for (int i = 0; i < 100; ++i) result = bytes_of(negate(dark));
        });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(std::ranges::count(results, noise(std::size_t{37} * 23)), 4);
}

}  // namespace
}  // namespace cloom::test
