#pragma once

#include <cloom/error.hpp>
#include <cloom/ops.hpp>

struct AHardwareBuffer;

/// Images in the memory of a camera, a video codec, OpenGL ES or Direct3D, with no copy. Whoever filled the
/// memory must have finished, and must leave it alone until the results that read it are computed.
namespace cloom::external {

/// The driver has no extension for this kind of memory, or has refused it. `allow_copy` makes one copy
/// instead.
class CLOOM_API Unsupported : public Error {
public:
    using Error::Error;
};

/// How memory is imported.
struct Options {
    /// The default device if empty.
    std::optional<Device> device = {};
    /// Makes one copy if the driver cannot share the memory.
    bool allow_copy = false;
    /// Held until no kernel can read the memory, at the cost of a wait.
    std::shared_ptr<const void> owner = {};
    /// Whether the CPU caches a dma-buf, as it does one from Linux's system heap. Only Qualcomm's driver
    /// asks.
    bool is_cached = false;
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

/// Computes an image into each plane of a dma-buf, and waits for that. The images choose the device.
CLOOM_API void write_dma_buf(const std::vector<Image>& images, int descriptor,
                             const std::vector<Plane>& planes, const Options& options = {});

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

/// Computes the image, with its last kernel writing to such a texture, and waits for that. The image may read
/// the same texture through `import_gl_texture`, but not through an `EGLImage` of your own.
CLOOM_API void write_gl_texture(const Image& image, unsigned texture, bool allow_copy = false);

/// Who owns a video surface.
enum class VideoApi { d3d9, d3d10, d3d11, va_api };

/// The device that shares the surfaces of an `IDirect3DDevice9Ex`, an `ID3D10Device`, an `ID3D11Device` or a
/// `VADisplay`. Each call opens a new one, which lives until the process ends.
CLOOM_API Device share_with(VideoApi api, void* owner, const Device& device = {});

/// A frame of a video decoder or encoder.
struct Surface {
    /// An `IDirect3DSurface9`, an `ID3D10Texture2D` or an `ID3D11Texture2D`. It is null for VA-API.
    void* resource = nullptr;
    /// The `VASurfaceID`, the slice of an array of textures or, for Direct3D 9, 0.
    unsigned index = 0;
    /// Otherwise it holds RGBA or BGRA.
    bool is_nv12 = false;
    YuvMatrix matrix = YuvMatrix::bt601;
    YuvRange range = YuvRange::limited;
};

/// A surface as RGBA, or one of NV12 as RGB. The device is one that `share_with` gave. `owner` is held until
/// no kernel can read the surface.
CLOOM_API Image import_surface(const Surface& surface, const Device& device,
                               const std::shared_ptr<const void>& owner = {});

/// Computes the image into a surface of its size, and waits for that. NV12 takes gray, RGB or RGBA.
CLOOM_API void write_surface(const Image& image, const Surface& surface);

}  // namespace cloom::external
