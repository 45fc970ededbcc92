// As much of libandroid and libEGL as cloom calls. The build links both names to this library.
#include "phone.hpp"

#include <dlfcn.h>

#include <cstring>
#include <utility>

namespace {

constexpr unsigned texture_binding = 0x8069, framebuffer_binding = 0x8CAA, pack_length = 0x0D02,
                   unpack_length = 0x0CF2;
unsigned error = 0, egl_error = 0;

bool may_lock(AHardwareBuffer* buffer, std::uint64_t usage) {
    return (buffer->usage & usage) != 0 && ++buffer->locks == 1;
}

void make(unsigned* name) {
    *name = 1000 + static_cast<unsigned>(++mock_gl()->objects);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

mock::Gl* mock_gl() {
    static mock::Gl gl;
    return &gl;
}

void AHardwareBuffer_describe(const AHardwareBuffer* buffer, void* description) {
    std::memcpy(description, buffer, 28);
}

void AHardwareBuffer_acquire(AHardwareBuffer* buffer) {
    ++buffer->references;
}

void AHardwareBuffer_release(AHardwareBuffer* buffer) {
    --buffer->references;
}

int AHardwareBuffer_lock(AHardwareBuffer* buffer, std::uint64_t usage, int, const void*, void** start) {
    *start = buffer->data;
    return may_lock(buffer, usage) ? 0 : -22;
}

int AHardwareBuffer_lockPlanes(AHardwareBuffer* buffer, std::uint64_t usage, int, const void*, void* target) {
    struct {
        std::uint32_t count;
        struct {
            void* data;
            std::uint32_t pixel_stride, row_stride;
        } planes[4];
    } locked{3, {}};
    for (int i = 0; i < 3; ++i)
        locked.planes[i] = {buffer->data + buffer->planes[i].offset, buffer->planes[i].pixel_stride,
                            buffer->planes[i].row_stride};
    std::memcpy(target, &locked, sizeof locked);
    return may_lock(buffer, usage) ? 0 : -22;
}

int AHardwareBuffer_unlock(AHardwareBuffer* buffer, int*) {
    return --buffer->locks;
}

void* eglGetProcAddress(const char* name) {
    return dlsym(dlopen("libEGL.so.1", RTLD_NOW), name);
}

void* eglGetCurrentContext() {
    return mock_gl()->is_current ? mock_gl() : nullptr;
}

void* eglGetCurrentDisplay() {
    return eglGetCurrentContext();
}

void* eglCreateImageKHR(void*, void* context, unsigned target, std::uintptr_t name, const int* attributes) {
    const bool keeps_pixels = attributes != nullptr && attributes[0] == 0x30D2 && attributes[1] == 1;
    egl_error = 0x300C;
    if (context != mock_gl() || target != 0x30B1 || !keeps_pixels || !mock_gl()->textures.contains(name))
        return nullptr;
    egl_error = 0x3002;
    if (std::exchange(mock_gl()->textures.at(name)->is_sibling, true)) return nullptr;
    ++mock_gl()->objects;
    return mock_gl()->textures.at(name);
}

unsigned eglGetError() {
    return egl_error;
}

void glFinish() {
    mock_gl()->is_busy = false;
}

unsigned char glIsTexture(unsigned name) {
    return mock_gl()->textures.contains(name) ? 1 : 0;
}

unsigned eglDestroyImageKHR(void*, void*) {
    return --mock_gl()->objects >= 0 ? 1 : 0;
}

void glGenTextures(int, unsigned* name) {
    make(name);
}

void glGenFramebuffers(int, unsigned* name) {
    make(name);
}

void glDeleteTextures(int, const unsigned*) {
    --mock_gl()->objects;
}

void glDeleteFramebuffers(int, const unsigned*) {
    --mock_gl()->objects;
}

void glGetIntegerv(unsigned which, unsigned* value) {
    *value = mock_gl()->settings[which];
}

void glPixelStorei(unsigned which, unsigned value) {
    mock_gl()->settings[which] = value;
}

void glBindTexture(unsigned, unsigned name) {
    mock_gl()->settings[texture_binding] = name;
}

void glBindFramebuffer(unsigned, unsigned name) {
    mock_gl()->settings[framebuffer_binding] = name;
}

void glEGLImageTargetTexture2DOES(unsigned, mock::Texture* image) {
    mock_gl()->textures[mock_gl()->settings[texture_binding]] = image;
}

void glFramebufferTexture2D(unsigned, unsigned, unsigned, unsigned name, int) {
    mock_gl()->attached = name;
}

unsigned glCheckFramebufferStatus(unsigned) {
    return mock_gl()->settings[framebuffer_binding] != 0 && mock_gl()->textures.contains(mock_gl()->attached)
               ? 0x8CD5
               : 0;
}

void glReadPixels(int, int, int width, int height, unsigned, unsigned, unsigned char* target) {
    const mock::Texture& texture = *mock_gl()->textures.at(mock_gl()->attached);
    for (int y = 0; y < height; ++y)
        std::memcpy(target + 4 * y * mock_gl()->settings[pack_length], texture.pixels + 4 * y * texture.width,
                    4 * width);
}

void glTexSubImage2D(unsigned, int, int, int, int width, int height, unsigned, unsigned,
                     const unsigned char* source) {
    const mock::Texture& texture = *mock_gl()->textures.at(mock_gl()->settings[texture_binding]);
    error = width > texture.width || height > texture.height ? 0x501 : 0;
    for (int y = 0; y < height && error == 0; ++y)
        std::memcpy(texture.pixels + 4 * y * texture.width,
                    source + 4 * y * mock_gl()->settings[unpack_length], 4 * width);
}

unsigned glGetError() {
    return error;
}
}
// NOLINTEND(readability-identifier-naming)
