// Video surfaces, on a mock whose extensions the caller picks. CLOOM_SHARES names the API, and "nv12" if it
// has that.
#include "calls.hpp"
#include "mock/phone.hpp"
#include "noise.hpp"

#include <gtest/gtest.h>
#include <cloom/external.hpp>

#include <cstring>

namespace cloom::test {
namespace {

using external::Surface;
using external::VideoApi;

class Surfaces : public testing::Test {
protected:
    static constexpr int width = 32, height = 20;
    static constexpr std::size_t pixels = std::size_t{width} * height;

    void TearDown() override { EXPECT_EQ(ask_mock("mock_acquired_objects"), 0); }

    /// The first two hold RGBA, and the others NV12. Direct3D 11 has each of those as the second of an array.
    Surface surface(unsigned number) {
        const bool is_nv12 = number >= 2;
        if (api == VideoApi::va_api) return {nullptr, number, is_nv12};
        return {&owner.surfaces[number], is_nv12 && api == VideoApi::d3d11 ? 1U : 0U, is_nv12};
    }

    std::vector<mock::Texture> planes_of(std::size_t number) {
        unsigned char* const start = memory[number].data();
        if (number < 2) return {{width, height, start}};
        std::vector<mock::Texture> planes(api == VideoApi::d3d11 ? 2 : 0);
        planes.insert(planes.end(), {{width, height, start, 1}, {width / 2, height / 2, start + pixels, 2}});
        return planes;
    }

    Image rgba() const { return Image({memory[0].data(), Type::u8, {width, height, 4}}, device); }

    const std::string shares = std::getenv("CLOOM_SHARES");
    const bool has_nv12 = shares.ends_with("nv12");
    const VideoApi api = shares.starts_with("d3d9")    ? VideoApi::d3d9
                         : shares.starts_with("d3d10") ? VideoApi::d3d10
                         : shares.starts_with("d3d11") ? VideoApi::d3d11
                                                       : VideoApi::va_api;
    std::array<Bytes, 4> memory{noise(4 * pixels), Bytes(4 * pixels), noise(pixels * 3 / 2),
                                Bytes(pixels * 3 / 2)};
    mock::VideoDevice owner{{planes_of(0), planes_of(1), planes_of(2), planes_of(3)}};
    const Device device = external::share_with(api, &owner);
};

TEST_F(Surfaces, RgbaGoesThroughOneKernel) {
    const Bytes expected = bytes_of(laplacian(rgba()));
    const long kernels_before = kernels(), copies_before = copies();
    external::write_surface(laplacian(external::import_surface(surface(0), device)), surface(1));
    EXPECT_EQ(kernels() - kernels_before, 1);
    EXPECT_EQ(copies(), copies_before);
    EXPECT_EQ(memory[1], expected);
}

TEST_F(Surfaces, Nv12ComesAndGoesAsRgb) {
    if (!has_nv12) {
        EXPECT_THROW(external::import_surface(surface(2), device), external::Unsupported);
        EXPECT_THROW(external::write_surface(rgba(), surface(3)), external::Unsupported);
        return;
    }
    const Image expected =
        from_yuv(Image({memory[2].data(), Type::u8, {width, height * 3 / 2}}), YuvFormat::nv12);
    const long copies_before = copies();
    const Image frame = external::import_surface(surface(2), device);
    external::write_surface(negate(frame), surface(3));
    EXPECT_EQ(copies(), copies_before);
    EXPECT_EQ(bytes_of(frame), bytes_of(expected));
    EXPECT_EQ(memory[3], bytes_of(to_yuv(negate(expected), YuvFormat::nv12)));
}

TEST_F(Surfaces, OneIsReadTwiceAndThenWrittenInPlace) {
    const Bytes before = memory[0], expected = bytes_of(flip(rgba(), 1));
    const Image first = external::import_surface(surface(0), device),
                second = external::import_surface(surface(0), device);
    external::write_surface(flip(second, 1), surface(0));
    EXPECT_EQ(memory[0], expected);
    EXPECT_EQ(bytes_of(first), before);
    EXPECT_EQ(bytes_of(second), before);
}

TEST_F(Surfaces, MistakesAreNamed) {
    EXPECT_EQ(refusal([&] { external::import_surface(surface(0), Device()); }),
              "this device shares no surfaces; use the one that share_with gives");
    EXPECT_EQ(refusal([&] { external::share_with(api, nullptr); }),
              "the device or display to share with is null");
    EXPECT_THROW(external::share_with(api == VideoApi::d3d9 ? VideoApi::va_api : VideoApi::d3d9, &owner),
                 external::Unsupported);
    EXPECT_THROW(external::import_surface({api == VideoApi::va_api ? &owner : nullptr}, device), UsageError);
    EXPECT_THROW(external::import_surface({api == VideoApi::va_api ? nullptr : &memory, 9}, device), Error);
    EXPECT_TRUE(
        refusal([&] { external::write_surface(gray(rgba()), surface(1)); }).starts_with("cannot write"));
    Surface mistaken = surface(0);
    mistaken.is_nv12 = true;
    EXPECT_THROW(external::import_surface(mistaken, device), Error);
    EXPECT_THROW(external::write_surface(crop(rgba(), 0, 0, 8, 8), surface(3)), Error);
    EXPECT_EQ(memory[3], Bytes(memory[3].size()));
}

TEST_F(Surfaces, AFailureOfAnyCallLeavesNothingHeld) {
    const auto run = [&] {
        external::write_surface(external::import_surface(surface(has_nv12 ? 2 : 0), device),
                                surface(has_nv12 ? 3 : 1));
    };
    run();
    const long objects = ask_mock("mock_live_objects");
    int failures = 0;
    for (long calls = 0, left = -1; left < 0; ++calls) {
        ask_mock("mock_fail_after", calls);
        try {
            run();
        } catch (const Error&) {
            ++failures;
        }
        left = ask_mock("mock_fail_after", -1L);
        ASSERT_EQ(ask_mock("mock_acquired_objects"), 0) << calls;
        run();
        // A failure to allocate empties the pool.
        ASSERT_LE(ask_mock("mock_live_objects"), objects) << calls;
    }
    EXPECT_GE(failures, 4);
}

}  // namespace
}  // namespace cloom::test
