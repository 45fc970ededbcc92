// Runs real kernels against pixels worked out here, on systems that have neither Python nor GoogleTest.
#include <cloom/cloom.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>

namespace {

using Bytes = std::vector<std::uint8_t>;
constexpr int width = 37, height = 19;

int failures = 0;

void expect(bool holds, const char* what) {
    std::printf("%s: %s\n", holds ? "passed" : "FAILED", what);
    failures += holds ? 0 : 1;
}

template <class Function>
Bytes for_pixels(const Function& function) {
    Bytes result;
    for (int i = 0; i < width * height; ++i)
        result.push_back(static_cast<std::uint8_t>(std::clamp<int>(function(i % width, i / width), 0, 255)));
    return result;
}

int at(const Bytes& image, int x, int y) {
    const auto reflect = [](int i, int size) { return size - 1 - std::abs(size - 1 - std::abs(i)); };
    return image[reflect(y, height) * width + reflect(x, width)];
}

Bytes edges_of(const Bytes& rgb) {
    const Bytes gray = for_pixels([&](int x, int y) {
        const std::uint8_t* pixel = &rgb[3 * (y * width + x)];
        return (9798 * pixel[0] + 19235 * pixel[1] + 3735 * pixel[2] + 16384) >> 15;
    });
    const Bytes soft = for_pixels([&](int x, int y) {
        constexpr std::array bell{1, 4, 6, 4, 1};
        int sum = 128;
        for (int i = 0; i < 25; ++i)
            sum += bell.at(i % 5) * bell.at(i / 5) * at(gray, x + i % 5 - 2, y + i / 5 - 2);
        return sum >> 8;
    });
    return for_pixels([&](int x, int y) {
        int across = 0, down = 0;
        for (int i = -1; i <= 1; ++i) {
            across += (2 - i * i) * (at(soft, x + 1, y + i) - at(soft, x - 1, y + i));
            down += (2 - i * i) * (at(soft, x + i, y + 1) - at(soft, x + i, y - 1));
        }
        return std::abs(across) + std::abs(down) > 40 ? 255 : 0;
    });
}

void run() {
    std::printf("device: %s\n", cloom::Device().info().name.c_str());
    Bytes rgb(width * height * 3);
    std::uint32_t state = 1;
    for (std::uint8_t& sample : rgb)
        sample = static_cast<std::uint8_t>((state = state * 1664525 + 1013904223) >> 24U);
    const cloom::Image photo({rgb.data(), cloom::Type::u8, {width, height, 3}});

    const cloom::Pipeline edges("gray | gaussian_blur(5) | sobel_magnitude | threshold(4.05e1)");
    expect(edges(photo).to_vector<std::uint8_t>() == edges_of(rgb), "the main job");
    expect(cloom::counters().kernels_launched == 1, "it is one kernel");

    const auto sums = cloom::sum(photo).to_vector<std::int64_t>();
    expect(sums.at(0) + sums.at(1) + sums.at(2) == std::accumulate(rgb.begin(), rgb.end(), 0), "a reduction");

    const auto scale =
        cloom::Operator::from_source("/// @param by\nOP float scale(float v, float by) { return v * by; }");
    expect(scale(cloom::Image(std::vector<float>{1, -2, 3}), 1.5).to_vector<float>() ==
               std::vector{1.5F, -3.F, 4.5F},
           "a user's operator");

    const auto count = cloom::Kernel::from_source(
        "kernel void count(global int* n) { n[get_global_id(0)] = get_global_id(0); }");
    expect(count.run({cloom::Output{cloom::Type::i32, {3}}}).at(0).to_vector<int>() == std::vector{0, 1, 2},
           "a whole kernel");

    std::string message;
    try {
        cloom::gaussian_blur(photo, 4);
    } catch (const cloom::UsageError& error) {
        message = error.what();
    }
    expect(message == "gaussian_blur: ksize must be odd, but is 4", "a refusal");
}

}  // namespace

int main() try {
    run();
    return failures;
} catch (const std::exception& error) {
    std::printf("FAILED: %s\n", error.what());
    return 1;
}
