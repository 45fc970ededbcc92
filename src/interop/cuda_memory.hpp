#pragma once

#include "base/fail.hpp"
#include "base/shared_library.hpp"
#include "interop/planes.hpp"

#include <list>

namespace cloom::external {

/// Calls a function of CUDA's driver, which cloom does not link, and gives its status.
template <class... Arguments>
int cuda_status(const char* name, Arguments... arguments) {
    static const SharedLibrary driver("libcuda.so.1");
    const auto function = driver.find<int (*)(Arguments...)>(name);
    if (function == nullptr) fail("CUDA's driver is too old: it lacks {}", name);
    return function(arguments...);
}

void check_cuda(const char* name, int status);

template <class... Arguments>
void cuda(const char* name, Arguments... arguments) {
    check_cuda(name, cuda_status(name, arguments...));
}

/// A GPU that both CUDA and OpenCL see, with the memory that they share on it. It is never destroyed.
class CudaGpu {
public:
    /// One allocation, by its address in CUDA and as an OpenCL buffer.
    struct Block {
        std::uint64_t address = 0;
        std::size_t bytes = 0;
        Allocation allocation = {};
    };

    /// These throw if the GPU is not one that both see.
    static CudaGpu& numbered(int ordinal);
    static CudaGpu& under(const Device& device);

    CudaGpu(int number, const Device& device);

    /// Makes its CUDA context this thread's own, for as long as the result lives.
    Owner entered() const;

    /// A block that no work of CUDA's uses. Allocating one is slow, so it comes back for reuse when
    /// the result dies, which must be after OpenCL's work on it.
    std::shared_ptr<const Block> lend(std::size_t bytes);

    const int ordinal;
    const Importer opencl;

private:
    Block allocate(std::size_t bytes) const;
    void free_idle(std::size_t bytes_to_keep);

    void* context_ = nullptr;
    std::mutex mutex_;
    /// The one that came back last is first.
    std::list<Block> idle_, lent_;
    std::size_t lent_bytes_ = 0, most_lent_bytes_ = 0;
};

}  // namespace cloom::external
