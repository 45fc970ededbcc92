#pragma once

#include "backend/opencl/context.hpp"

#include <array>

namespace cloom::runtime {

/// An `image2d_t` that stands in for a buffer of rows with no gaps.
class Texture {
public:
    /// Queues a copy of the buffer into a new texture. `name` is for messages.
    Texture(Context& context, cl_mem buffer, const Shape& shape, cl_channel_type type, std::string_view name);

    cl_mem handle() const { return texture_.get(); }

    /// Queues the copy back.
    void store() const;

private:
    Context* context_;
    cl_mem buffer_;
    std::array<std::size_t, 3> region_;
    Owned<cl_mem> texture_;
};

}  // namespace cloom::runtime
