// The overloads that take an options structure.
#include <cloom/cloom.hpp>

#include <gtest/gtest.h>

namespace cloom::test {

TEST(Options, NameWhatTheLongFormTakesInOrder) {
    const Image image(std::vector<std::uint8_t>{1, 9, 4, 200, 7});
    const Image named = sobel(image, 1, 0, {.ksize = 1, .type = Type::i16, .border = Border::wrap});
    EXPECT_EQ(named.to_vector<std::int16_t>(), (std::vector<std::int16_t>{2, 3, 191, 3, -199}));
    EXPECT_EQ(erode(image, ErodeOptions{}).to_vector<std::uint8_t>(), erode(image).to_vector<std::uint8_t>());
}

TEST(Options, ReachTheFlagsOfAProduct) {
    const std::vector<float> entries{1, 2, 3, 4};
    const Image matrix(ConstView{entries.data(), Type::f32, {2, 2}});
    EXPECT_EQ(matmul(matrix, matrix).to_vector<float>(), (std::vector<float>{7, 10, 15, 22}));
    EXPECT_EQ(gemm(matrix, matrix, {.alpha = 2, .transpose_b = true}).to_vector<float>(),
              (std::vector<float>{10, 22, 22, 50}));
}

TEST(Options, LeaveBracedArgumentsTheirMeaning) {
    const Image image(std::vector<std::uint8_t>{1, 9, 4, 200, 7});
    EXPECT_EQ(dilate(image, {5, 1}).to_vector<std::uint8_t>(),
              (std::vector<std::uint8_t>{9, 200, 200, 200, 200}));
}

}  // namespace cloom::test
