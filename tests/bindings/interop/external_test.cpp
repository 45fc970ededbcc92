// Each import, on a mock whose extensions the caller picks. CLOOM_SHARES lists what they can share.
#include "calls.hpp"
#include "mock/phone.hpp"
#include "noise.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>
#include <cloom/external.hpp>

#include <cstring>
#include <filesystem>

namespace cloom::test {
namespace {

using external::Options;

bool shares(const char* kind) {
    const char* kinds = std::getenv("CLOOM_SHARES");
    return kinds != nullptr && std::strstr(kinds, kind) != nullptr;
}

/// Whole pages of noise, with a descriptor.
struct Memory {
    static constexpr std::size_t bytes = 8192;
    int descriptor = memfd_create("frame", 0);
    unsigned char* data = nullptr;

    Memory() {
        EXPECT_EQ(write(descriptor, noise(bytes).data(), bytes), bytes);
        data = static_cast<unsigned char*>(
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0));
    }
    ~Memory() {
        munmap(data, bytes);
        EXPECT_EQ(close(descriptor), 0);
    }
    Image copy(const Shape& shape, std::size_t stride = 0, std::size_t offset = 0) const {
        return Image(ConstView{data + offset, Type::u8, shape, stride});
    }
};

/// Where the driver shares the memory, a filter on it is one kernel and no copy. Elsewhere the caller is
/// told.
void check_import(const char* kind, const Image& expected,
                  const std::function<Image(const Options&)>& import) {
    if (!shares(kind)) {
        EXPECT_THROW(import({}), external::Unsupported);
    }
    const long kernels_before = kernels(), copies_before = copies();
    const Image result = laplacian(import({.allow_copy = !shares(kind)}));
    evaluate({result});
    EXPECT_EQ(kernels() - kernels_before, 1);
    EXPECT_EQ(copies() == copies_before, shares(kind));
    EXPECT_EQ(ask_mock("mock_acquired_objects"), 0);
    EXPECT_EQ(bytes_of(result), bytes_of(laplacian(expected)));
}

TEST(DmaBuf, PlanesBecomeImages) {
    const Memory memory;
    const auto descriptors = [] {
        return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"));
    };
    const Image expected = from_yuv_planes(memory.copy({30, 20}, 32), memory.copy({29, 10}, 32, 1024),
                                           memory.copy({29, 10}, 32, 1025), 2);
    const auto before = descriptors();
    check_import("dma", expected, [&](const Options& options) {
        const auto planes = external::import_dma_buf(
            memory.descriptor,
            {{Type::u8, {30, 20}, 32}, {Type::u8, {29, 10}, 32, 1024}, {Type::u8, {29, 10}, 32, 1025}},
            options);
        return from_yuv_planes(planes[0], planes[1], planes[2], 2);
    });
    EXPECT_EQ(descriptors(), before);
}

TEST(DmaBuf, Nv12IsWrittenInPlace) {
    const Memory memory;
    const std::vector<external::Plane> planes{{Type::u8, {30, 20}, 32}, {Type::u8, {15, 10, 2}, 32, 1024}};
    Bytes expected(memory.data, memory.data + Memory::bytes);
    flip(memory.copy({30, 20}, 32), 0).read({expected.data(), Type::u8, {30, 20}, 32});
    flip(memory.copy({15, 10, 2}, 32, 1024), 0).read({&expected[1024], Type::u8, {15, 10, 2}, 32});
    const Options options{.allow_copy = !shares("dma")};
    const auto frame = external::import_dma_buf(memory.descriptor, planes, options);
    const std::vector turned{flip(frame[0], 0), flip(frame[1], 0)};
    if (options.allow_copy) {
        EXPECT_THROW(external::write_dma_buf(turned, memory.descriptor, planes), external::Unsupported);
    }
    external::write_dma_buf(turned, memory.descriptor, planes, options);
    EXPECT_EQ(Bytes(memory.data, memory.data + Memory::bytes), expected);
    EXPECT_EQ(ask_mock("mock_acquired_objects"), 0);
}

TEST(DmaBuf, RefusesWhatItCannotHold) {
    const Memory memory;
    const int reading = open(("/proc/self/fd/" + std::to_string(memory.descriptor)).c_str(), O_RDONLY);
    EXPECT_EQ(refusal([&] { external::write_dma_buf({}, reading, {}); }),
              "the dma-buf was opened for reading alone");
    close(reading);
    EXPECT_EQ(refusal([&] { external::write_dma_buf({memory.copy({9})}, memory.descriptor, {}); }),
              "there are 1 images for 0 planes");
    EXPECT_EQ(refusal([&] { external::import_dma_buf(memory.descriptor, {{Type::u8, {100, 100}}}); }),
              "the planes end at byte 10000, but the dma-buf has 8192");
    EXPECT_TRUE(refusal([] { external::import_dma_buf(-1, {}); }).starts_with("-1 is not the descriptor"));
}

void check_hardware_buffer(const char* kind, const Memory& memory, AHardwareBuffer buffer,
                           const Image& expected) {
    buffer.data = memory.data;
    buffer.bytes = Memory::bytes;
    check_import(kind, expected,
                 [&](const Options& options) { return external::import_hardware_buffer(&buffer, options); });
    EXPECT_EQ(buffer.references, 1);
    EXPECT_EQ(buffer.locks, 0);
}

TEST(HardwareBuffer, OfRgba) {
    const Memory memory;
    check_hardware_buffer("ahb", memory, {.width = 30, .height = 20, .format = 1, .stride = 32},
                          memory.copy({30, 20, 4}, 128));
    // The CPU reads this one often, so it is cached.
    check_hardware_buffer("ahb", memory, {.width = 30, .height = 20, .format = 1, .usage = 3, .stride = 32},
                          memory.copy({30, 20, 4}, 128));
}

TEST(HardwareBuffer, OfYuv) {
    const Memory memory;
    AHardwareBuffer frame{
        .width = 30, .height = 20, .format = 0x23, .planes = {{0, 1, 32}, {1025, 2, 32}, {1024, 2, 32}}};
    const auto rgb = [&] {
        return from_yuv_planes(memory.copy({30, 20}, 32, frame.planes[0].offset),
                               memory.copy({29, 10}, 32, 1025), memory.copy({29, 10}, 32, 1024), 2,
                               YuvMatrix::bt601, YuvRange::full);
    };
    check_hardware_buffer("ahb", memory, frame, rgb());
    frame.planes[0].offset = 64;
    check_hardware_buffer("planes that start late", memory, frame, rgb());
}

TEST(HardwareBuffer, OfBytes) {
    const Memory memory;
    check_hardware_buffer("blob", memory, {.width = 500, .format = 0x21}, memory.copy({500}));
    AHardwareBuffer depth{.width = 4, .format = 0x30};
    EXPECT_TRUE(refusal([&] {
                    external::import_hardware_buffer(&depth);
                }).starts_with("the hardware buffer has the format 0x30"));
}

class Textures : public testing::Test {
protected:
    void SetUp() override {
        gl.textures = {{1, &camera}, {2, &screen}};
        gl.settings = settings;
        gl.is_busy = true;
    }
    void TearDown() override {
        // The EGL image of each texture stays.
        EXPECT_LE(gl.objects, 2);
        EXPECT_EQ(gl.settings, settings);
        EXPECT_EQ(ask_mock("mock_acquired_objects"), 0);
    }

    const std::map<unsigned, unsigned> settings{{0x8069, 7}, {0x8CAA, 8}, {0x0D02, 9}, {0x0CF2, 10}};
    mock::Gl& gl = *reinterpret_cast<decltype(&mock_gl)>(dlsym(dlopen("libEGL.so.1", RTLD_NOW), "mock_gl"))();
    Memory memory;
    mock::Texture camera{30, 20, memory.data}, screen{30, 20, memory.data + 4096};
    Image picture = memory.copy({30, 20, 4});
};

TEST_F(Textures, AnEglImageIsRead) {
    check_import("egl", picture, [&](const Options& options) {
        return external::import_egl_image(&gl, &camera, {30, 20}, options);
    });
}

TEST_F(Textures, AGlTextureIsRead) {
    const Device device = external::share_with_egl();
    check_import("texture", picture, [&](const Options& options) {
        return external::import_gl_texture(1, {30, 20}, {device, options.allow_copy});
    });
    EXPECT_THROW(external::import_gl_texture(3, {30, 20}, {device, true}), Error);
}

TEST_F(Textures, AGlTextureIsWritten) {
    const bool copies_once = !shares("texture") || shares("for reading");
    const Image result =
        negate(external::import_gl_texture(1, {30, 20}, {external::share_with_egl(), copies_once}));
    if (copies_once) {
        EXPECT_THROW(external::write_gl_texture(result, 2), external::Unsupported);
    }
    const long before = kernels();
    gl.is_busy = true;
    external::write_gl_texture(result, 2, copies_once);
    EXPECT_EQ(kernels() - before, 1);
    EXPECT_EQ(Bytes(screen.pixels, screen.pixels + 30 * 20 * 4), bytes_of(negate(picture)));
}

TEST_F(Textures, AGlTextureIsFilteredInPlaceForSeveralFrames) {
    const Options options{external::share_with_egl(), true};
    for (int frame = 0; frame < 3; ++frame) {
        const Image before = external::import_gl_texture(1, {30, 20}, options);
        external::write_gl_texture(laplacian(before), 1, true);
        EXPECT_EQ(bytes_of(before), bytes_of(picture));
        picture = laplacian(picture);
        EXPECT_EQ(bytes_of(memory.copy({30, 20, 4})), bytes_of(picture));
    }
}

TEST_F(Textures, ANameMayGoToANewTexture) {
    const Options options{external::share_with_egl(), !shares("texture")};
    EXPECT_EQ(bytes_of(external::import_gl_texture(1, {30, 20}, options)), bytes_of(picture));
    gl.textures = {{1, &screen}};
    EXPECT_EQ(bytes_of(external::import_gl_texture(1, {30, 20}, options)),
              bytes_of(memory.copy({30, 20, 4}, 0, 4096)));
    EXPECT_LE(gl.objects, 1);
}

TEST_F(Textures, AThreadWithNoContextIsTold) {
    gl.is_current = false;
    EXPECT_EQ(refusal([] { external::import_gl_texture(1, {30, 20}); }),
              "this thread has no current EGL context");
    gl.is_current = true;
}

}  // namespace
}  // namespace cloom::test
