#pragma once

#include <cstdint>
#include <map>
#include <vector>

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
    int channels = 4;
    /// It has been the source of an EGL image.
    bool is_sibling = false;
};

/// A Direct3D device or a VA display. A Direct3D resource is the address of one of its surfaces, which has an
/// entry for each subresource or plane. A VA surface is an index.
struct VideoDevice {
    std::vector<std::vector<Texture>> surfaces;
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
    /// It has work that glFinish has not waited for.
    bool is_busy = false;
};

}  // namespace mock

extern "C" mock::Gl* mock_gl();
