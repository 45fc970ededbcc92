#pragma once

#include "backend/opencl/context.hpp"

#include <cloom/types.hpp>

#include <functional>

namespace cloom::runtime {

// Each returns once the host memory is free to change. `pitch` is the buffer's.

void upload(Context& context, const ConstView& source, const Buffer& target, std::size_t pitch);
void download(Context& context, const Buffer& source, std::size_t pitch, const View& target);

/// Copies between two views of one shape, on several cores if they are large.
void copy_view(const ConstView& source, const View& target);

/// The rows of a buffer, from `first` on.
struct Rows {
    const Buffer& buffer;
    std::size_t pitch;
    std::size_t first = 0;
};

/// Queues a copy on the device.
void copy_rows(Context& context, Rows source, Rows target, std::size_t row_bytes, std::size_t rows);

enum class Access { read, write };

/// Lets `use` read or fill the first `bytes` of a buffer in place. It is for devices that share the host's
/// memory. It waits for the device's queue, or for a side queue.
void with_mapped(Context& context, const Buffer& buffer, std::size_t bytes, Access access,
                 const std::function<void(void*)>& use, cl_command_queue side_queue = nullptr);

/// The same for any other device, by way of pinned memory. It does not wait for its upload.
void with_pinned(Context& context, const Buffer& buffer, std::size_t bytes, Access access,
                 const std::function<void(void*)>& use);

/// Queues the clearing of a buffer's first `bytes`, which are a multiple of 4.
void clear(Context& context, cl_mem target, std::size_t bytes);

}  // namespace cloom::runtime
