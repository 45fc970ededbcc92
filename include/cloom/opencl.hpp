#pragma once

#include <cloom/image.hpp>

#include <cstddef>
#include <memory>

// As in <CL/cl.h>, which a program that makes no OpenCL call of its own then does not need.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
using cl_platform_id = struct _cl_platform_id*;
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// cloom beside OpenCL code of your own. Nothing here moves pixels through the host.
namespace cloom::opencl {

/// A device's own objects. They live until the process ends.
struct Handles {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    /// All of cloom's kernels run in it, in order.
    cl_command_queue queue = nullptr;
};

/// The objects that cloom uses for the device, for OpenCL calls of your own.
CLOOM_API Handles handles(const Device& device = {});

/// The device that works in an in-order queue of yours, and in its context. cloom retains both until the
/// process ends.
CLOOM_API Device adopt(cl_command_queue queue);

/// Makes what `later` gets from now on wait for what `earlier` has now. The host does not wait.
CLOOM_API void order(cl_command_queue earlier, cl_command_queue later);

/// Rows of interleaved samples in a buffer.
struct Buffer {
    cl_mem memory = nullptr;
    Type type = Type::u8;
    Shape shape;
    /// Bytes from one row to the next; 0 for rows with no gap.
    std::size_t row_stride = 0;
    /// Bytes before the first row.
    std::size_t offset = 0;
};

/// Uses a buffer of the device's context in place. It must not change until the results that read it are
/// computed. `owner` is held until no kernel can read it, at the cost of a wait.
CLOOM_API Image import_buffer(const Buffer& source, const Device& device = {},
                              const std::shared_ptr<const void>& owner = {});

/// The same for a 2-D OpenCL image. Its channels come as RGBA whatever their order in memory, and UNORM
/// samples as integers.
CLOOM_API Image import_image(cl_mem source, const Device& device = {},
                             const std::shared_ptr<const void>& owner = {});

/// Queues the image's work, and gives the buffer that will hold it. It is for reading, while the image lives.
CLOOM_API Buffer export_buffer(const Image& image);

/// Queues the image's work so that its last kernel writes to your buffer, and to no byte outside the rows.
CLOOM_API void write_buffer(const Image& image, const Buffer& target);

/// The same for a 2-D OpenCL image.
CLOOM_API void write_image(const Image& image, cl_mem target);

}  // namespace cloom::opencl
