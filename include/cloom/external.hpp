#pragma once

#include <cloom/error.hpp>
#include <cloom/ops.hpp>

struct AHardwareBuffer;

/// Images in the memory of a camera, a video decoder or OpenGL ES, with no copy. Whoever filled the memory
/// must have finished, and must leave it alone until the results that read it are computed.
namespace cloom::external {

/// The driver has no extension for this kind of memory. `allow_copy` makes one copy instead.
class CLOOM_API Unsupported : public Error {
public:
    using Error::Error;
};

struct Options {
    /// The default device if empty.
    std::optional<Device> device = {};
    bool allow_copy = false;
    /// Held until no kernel can read the memory, at the cost of a wait.
    std::shared_ptr<const void> owner = {};
};

/// Rows of interleaved samples.
struct Plane {
    Type type = Type::u8;
    Shape shape;
    /// Bytes from one row to the next; 0 for rows with no gap.
    std::size_t row_stride = 0;
    /// Bytes before the first row.
    std::size_t offset = 0;
};

/// An image for each plane of a dma-buf. The descriptor stays the caller's, who may close it at once.
CLOOM_API std::vector<Image> import_dma_buf(int descriptor, const std::vector<Plane>& planes,
                                            const Options& options = {});

/// A buffer of 8-bit R, RGB or RGBA, of f16 RGBA, or a BLOB. One of YUV 4:2:0 comes as RGB, by `matrix` and
/// `range`, and needs a usage that lets the CPU read it, since only a lock tells where its planes lie.
CLOOM_API Image import_hardware_buffer(AHardwareBuffer* buffer, const Options& options = {},
                                       YuvMatrix matrix = YuvMatrix::bt601, YuvRange range = YuvRange::full);

/// An `EGLImage` of 8-bit RGBA. A copy needs a current context of OpenGL ES 3.
CLOOM_API Image import_egl_image(void* display, void* image, Size size, const Options& options = {});

/// The device on which the current EGL context's textures are shared best. Each call may open a new one,
/// which lives until the process ends, so call it once for a context.
CLOOM_API Device share_with_egl(const Device& device = {});

/// A `GL_TEXTURE_2D` of 8-bit RGBA, of the current context.
CLOOM_API Image import_gl_texture(unsigned texture, Size size, const Options& options = {});

/// Computes the image, with its last kernel writing to such a texture, and waits for that.
CLOOM_API void write_gl_texture(const Image& image, unsigned texture, bool allow_copy = false);

}  // namespace cloom::external
