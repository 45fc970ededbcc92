#pragma once

#include "api/kernel/program.hpp"
#include "graph/call.hpp"

#include <array>

namespace cloom::kernel {

/// An `image2d_t` that stands in for a buffer of rows with no gaps.
class Texture {
public:
    /// Queues a copy of the buffer into a new texture.
    Texture(const Program& program, const Parameter& parameter, const graph::Format& format, cl_mem buffer);

    cl_mem handle() const { return texture_.get(); }

    /// Queues the copy back.
    void store() const;

private:
    runtime::Context* context_;
    cl_mem buffer_;
    std::array<std::size_t, 3> region_;
    runtime::Owned<cl_mem> texture_;
};

}  // namespace cloom::kernel
