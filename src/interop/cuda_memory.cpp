// OpenCL cannot see what cudaMalloc gives. But CUDA's driver can allocate memory that has a file descriptor,
// and cl_khr_external_memory imports that.
#include "interop/cuda_memory.hpp"

#include "base/shape.hpp"

#include <algorithm>

namespace cloom::external {
namespace {

using Uuid = std::array<char, 16>;

constexpr int on_a_device = 1;

/// CUmemAllocationProp, for pinned memory with a POSIX descriptor.
struct CudaAllocationFacts {
    int type = 1, handle_types = 1, location_type = on_a_device, ordinal;
    std::array<std::uint64_t, 2> rest{};
};

int cuda_device(int ordinal) {
    int device = 0;
    cuda("cuInit", 0U);
    cuda("cuDeviceGet", &device, ordinal);
    return device;
}

bool can_share_with_cuda(const Device& device) {
    return device.info().has_extension("cl_khr_external_memory_opaque_fd") &&
           device.info().has_extension("cl_khr_device_uuid") && device.info().vendor.starts_with("NVIDIA");
}

bool is_same_gpu(int ordinal, const Device& device) {
    constexpr cl_device_info device_uuid = 0x106A;
    Uuid uuid{};
    cuda("cuDeviceGetUuid_v2", &uuid, cuda_device(ordinal));
    return uuid == runtime::query<Uuid>(runtime::cl().GetDeviceInfo,
                                        runtime::Context::of(device).hardware().device, device_uuid);
}

struct CudaGpus {
    std::mutex mutex;
    std::list<CudaGpu> all;
};

CudaGpus& cuda_gpus() {
    static auto* const gpus = new CudaGpus();
    return *gpus;
}

}  // namespace

void check_cuda(const char* name, int status) {
    if (status == 0) return;
    const char* reason = nullptr;
    cuda_status("cuGetErrorString", status, &reason);
    fail("CUDA's {} failed: {}", name, reason != nullptr ? reason : "an unknown error");
}

CudaGpu& CudaGpu::numbered(int ordinal) {
    const std::scoped_lock lock(cuda_gpus().mutex);
    for (CudaGpu& gpu : cuda_gpus().all) {
        if (gpu.ordinal == ordinal) return gpu;
    }
    for (const Device& device : devices()) {
        if (can_share_with_cuda(device) && is_same_gpu(ordinal, device))
            return cuda_gpus().all.emplace_back(ordinal, device);
    }
    refuse(
        "the array is in the memory of CUDA's GPU {}, which no OpenCL device here shares; that needs Linux "
        "and NVIDIA's OpenCL driver, and 'cloom doctor' says whether it is found",
        ordinal);
}

CudaGpu& CudaGpu::under(const Device& device) {
    const std::scoped_lock lock(cuda_gpus().mutex);
    for (CudaGpu& gpu : cuda_gpus().all) {
        if (gpu.opencl.context.device() == device) return gpu;
    }
    int count = 0;
    if (can_share_with_cuda(device)) {
        cuda("cuInit", 0U);
        cuda("cuDeviceGetCount", &count);
    }
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        if (is_same_gpu(ordinal, device)) return cuda_gpus().all.emplace_back(ordinal, device);
    }
    refuse("the image is on {}, whose memory CUDA cannot share; move it to an NVIDIA GPU, on Linux",
           device.info().name);
}

CudaGpu::CudaGpu(int number, const Device& device) : ordinal(number), opencl({device}) {
    cuda("cuDevicePrimaryCtxRetain", &context_, cuda_device(ordinal));
}

Owner CudaGpu::entered() const {
    cuda("cuCtxPushCurrent_v2", context_);
    return {context_, [](void* context) { cuda_status("cuCtxPopCurrent_v2", &context); }};
}

CudaGpu::Block CudaGpu::allocate(std::size_t bytes) const {
    constexpr cl_ulong opaque_descriptor = 0x2060;
    constexpr int read_and_write = 3;
    const CudaAllocationFacts facts{.ordinal = ordinal};
    std::size_t granule = 0;
    cuda("cuMemGetAllocationGranularity", &granule, &facts, 0);
    Block block{0, round_up(bytes, granule)};
    std::uint64_t handle = 0;
    cuda("cuMemCreate", &handle, block.bytes, &facts, std::uint64_t{0});
    // The mapping keeps the memory.
    const Owner created(nullptr, [handle](const void*) { cuda_status("cuMemRelease", handle); });
    cuda("cuMemAddressReserve", &block.address, block.bytes, std::size_t{0}, std::uint64_t{0},
         std::uint64_t{0});
    block.allocation.backing = {nullptr, [address = block.address, size = block.bytes](const void*) {
                                    cuda_status("cuMemUnmap", address, size);
                                    cuda_status("cuMemAddressFree", address, size);
                                }};
    cuda("cuMemMap", block.address, block.bytes, std::size_t{0}, handle, std::uint64_t{0});
    const std::array access{on_a_device, ordinal, read_and_write};
    cuda("cuMemSetAccess", block.address, block.bytes, access.data(), std::size_t{1});
    block.allocation.handover = opencl.handover("ExternalMemObjectsKHR");
    int descriptor = -1;
    cuda("cuMemExportToShareableHandle", &descriptor, handle, facts.handle_types, std::uint64_t{0});
    block.allocation.memory =
        opencl.buffer_on_descriptor(opaque_descriptor, descriptor, CL_MEM_READ_WRITE, block.bytes);
    return block;
}

void CudaGpu::free_idle(std::size_t bytes_to_keep) {
    std::size_t total = 0;
    idle_.remove_if([&](const Block& block) { return (total += block.bytes) > bytes_to_keep; });
}

std::shared_ptr<const CudaGpu::Block> CudaGpu::lend(std::size_t bytes) {
    // Small blocks all have the size of a granule.
    constexpr std::size_t slack = 2U << 20U;
    const Owner context = entered();
    std::unique_lock lock(mutex_);
    // A tensor is freed when its last kernel is queued, on whichever stream, and not when that has run.
    cuda("cuCtxSynchronize");
    const auto found = std::ranges::find_if(idle_, [&](const Block& block) {
        return block.bytes >= bytes && block.bytes - bytes <= bytes / 8 + slack;
    });
    if (found != idle_.end()) {
        lent_.splice(lent_.begin(), idle_, found);
    } else {
        free_idle(2 * most_lent_bytes_);
        try {
            lent_.push_front(allocate(bytes));
        } catch (const Error&) {
            free_idle(0);
            opencl.context.pool().give_back();
            lent_.push_front(allocate(bytes));
        }
    }
    const auto loan = lent_.begin();
    most_lent_bytes_ = std::max(most_lent_bytes_, lent_bytes_ += loan->bytes);
    lock.unlock();
    return {&*loan, [this, loan](const Block*) {
                const std::scoped_lock returning(mutex_);
                lent_bytes_ -= loan->bytes;
                idle_.splice(idle_.begin(), lent_, loan);
            }};
}

}  // namespace cloom::external
