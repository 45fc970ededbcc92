// Threads, the end of the process, and an image past 2^31 bytes.
#include "noise.hpp"

#include <gtest/gtest.h>

#include <future>

namespace cloom::test {
namespace {

std::optional<Image> global_image;

TEST(ProcessDeathTest, AGlobalImageMayOutliveMain) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto leave = [] {
        const auto memory = std::make_shared<Bytes>(64);
        global_image = add(Image::share({memory->data(), Type::u8, {8, 8}}, memory), noise_image({8, 8}));
        evaluate({negate(*global_image)}, {.wait = false});
        std::exit(0);
    };
    EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "");
}

TEST(Process, OneThreadMakesAnImageAndAnotherUsesIt) {
    for (int round = 0; round < 1000; ++round) {
        const Image made = std::async(std::launch::async, [&] {
                               Image floats = convert(Image(std::vector<int>(99, round)), Type::f32);
                               if (round % 2 == 0) evaluate({floats}, {.wait = false});
                               return floats;
                           }).get();
        ASSERT_EQ(add(made, made).to_vector<float>(),
                  std::vector<float>(99, 2.0F * static_cast<float>(round)));
    }
}

TEST(Process, ThreadsWorkSideBySide) {
    const Kernel twice =
        Kernel::from_source("kernel void twice(global int* v) { v[get_global_id(0)] *= 2; }");
    std::vector<std::future<bool>> threads;
    for (int id = 0; id < 4; ++id) {
        threads.push_back(std::async(std::launch::async, [&, id] {
            bool right = true;
            for (int round = 1; round < 200; ++round) {
                const Image numbers(std::vector<int>(64, id + round));
                right =
                    right && sum(twice.run({InOut{add(numbers, numbers)}})[0]).to_vector<std::int64_t>()[0] ==
                                 256 * (id + round);
            }
            return right;
        }));
    }
    for (auto& thread : threads) EXPECT_TRUE(thread.get());
}

TEST(Scale, AnImagePastTwoGibibytesIsSummed) {
    constexpr std::int64_t side = 46341;
    if (Device().info().memory_bytes < 2 * side * side) GTEST_SKIP() << "the device has too little memory";
    const auto ones = std::make_shared<Bytes>(side * side, 1);
    EXPECT_EQ(sum(Image::share({ones->data(), Type::u8, {side, side}}, ones)).to_vector<std::int64_t>(),
              std::vector<std::int64_t>{2147488281});
}

}  // namespace
}  // namespace cloom::test
