#pragma once

#include <cstdint>
#include <map>

// What the mocks of libandroid and libEGL hand out. A test makes these itself.

/// It starts as Android's AHardwareBuffer_Desc does.
struct AHardwareBuffer {
    std::uint32_t width = 0, height = 1, layers = 1, format = 0;
    std::uint64_t usage = 2;
    std::uint32_t stride = 0;

    unsigned char* data = nullptr;
    std::size_t bytes = 0;
    struct {
        std::uint32_t offset, pixel_stride, row_stride;
    } planes[3] = {};
    int references = 1;
    int locks = 0;
};

namespace mock {

/// Its address is its EGLImage too.
struct Texture {
    int width = 0, height = 0;
    unsigned char* pixels = nullptr;
};

/// The context, and its display.
struct Gl {
    bool is_current = true;
    std::map<unsigned, Texture*> textures;
    /// By the name that glGetIntegerv takes.
    std::map<unsigned, unsigned> settings;
    unsigned attached = 0;
    /// Names and images that were made and not yet destroyed.
    long objects = 0;
};

}  // namespace mock

extern "C" mock::Gl* mock_gl();
