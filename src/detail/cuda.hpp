#pragma once

#include "cloom/image.hpp"

// Tensors in CUDA's memory, for the bindings. They never pass through the host.
namespace cloom::detail {

struct CudaTensor {
    /// CUDA's number for the GPU.
    int ordinal;
    void* data;
    Type type;
    /// As NumPy has them, but with the strides in samples.
    std::vector<std::int64_t> dims, strides;
    /// For an exported one, what keeps its memory.
    std::shared_ptr<const void> owner = {};
};

/// A copy of the tensor, on the OpenCL device of the same GPU. It is made on CUDA's legacy default stream,
/// and is complete when this returns.
CLOOM_API Image import_cuda(const CudaTensor& tensor);

/// Computes the image into memory that CUDA sees, and waits for that.
CLOOM_API CudaTensor export_cuda(const Image& image);

}  // namespace cloom::detail
