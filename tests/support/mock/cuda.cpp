// As much of libcuda as cloom calls. Its memory is the host's, in files that have no name.
#include "driver.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <functional>

namespace {

constexpr int invalid_value = 1, out_of_memory = 2, invalid_context = 201;
thread_local int contexts = 0;
std::atomic<long> mapped_bytes = 0;
/// A copy happens only when its stream is waited for.
thread_local std::function<void()> queued;

void count(const char* name, long times = 1) {
    const std::scoped_lock lock(mock::state().mutex);
    mock::state().calls[name] += times;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned) {
    return 0;
}

int cuDeviceGetCount(int* number) {
    *number = static_cast<int>(mock::state().devices.size());
    return 0;
}

/// CUDA lists the GPUs in another order than OpenCL does.
int cuDeviceGet(int* device, int ordinal) {
    *device = static_cast<int>(mock::state().devices.size()) - 1 - ordinal;
    return *device >= 0 ? 0 : invalid_value;
}

int cuDeviceGetUuid_v2(char* uuid, int device) {
    std::memcpy(uuid, mock::device_answer(mock::state().devices.at(device), 0x106A).data(), 16);
    return 0;
}

int cuGetErrorString(int status, const char** text) {
    *text = status == out_of_memory ? "out of memory" : "invalid argument";
    return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
    *context = &mock::state().devices.at(device);
    return 0;
}

int cuCtxPushCurrent_v2(void*) {
    count("CUDA contexts");
    return ++contexts > 0 ? 0 : invalid_context;
}

int cuCtxPopCurrent_v2(void**) {
    count("CUDA contexts", -1);
    return --contexts >= 0 ? 0 : invalid_context;
}

int cuCtxSynchronize() {
    count("cuCtxSynchronize");
    return contexts > 0 ? 0 : invalid_context;
}

int cuMemGetAllocationGranularity(std::size_t* granule, const int*, int) {
    *granule = 2U << 20U;
    return 0;
}

int cuMemCreate(long* handle, std::size_t bytes, const int* facts, std::uint64_t) {
    if (bytes % (2U << 20U) != 0 || facts[0] != 1 || facts[1] != 1 || facts[2] != 1) return invalid_value;
    if (mapped_bytes + bytes > 64U << 20U) return out_of_memory;
    count("cuMemCreate");
    *handle = memfd_create("cuda", 0);
    return ftruncate(static_cast<int>(*handle), static_cast<off_t>(bytes));
}

int cuMemRelease(long handle) {
    return close(static_cast<int>(handle));
}

int cuMemAddressReserve(void** address, std::size_t bytes, std::size_t, std::uint64_t, std::uint64_t) {
    *address = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return 0;
}

int cuMemAddressFree(void* address, std::size_t bytes) {
    return munmap(address, bytes);
}

int cuMemMap(void* address, std::size_t bytes, std::size_t, long handle, std::uint64_t) {
    mapped_bytes += static_cast<long>(bytes);
    return mmap(address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, static_cast<int>(handle), 0) == address
               ? 0
               : invalid_value;
}

int cuMemUnmap(void*, std::size_t bytes) {
    mapped_bytes -= static_cast<long>(bytes);
    return 0;
}

int cuMemSetAccess(void* address, std::size_t bytes, const int* access, std::size_t) {
    return mprotect(address, bytes, access[2]);
}

int cuMemExportToShareableHandle(int* descriptor, long handle, int, std::uint64_t) {
    *descriptor = dup(static_cast<int>(handle));
    return 0;
}

int cuMemcpyDtoDAsync_v2(void* target, const void* source, std::size_t bytes, std::uintptr_t stream) {
    queued = [=] { std::memcpy(target, source, bytes); };
    return contexts == 0 ? invalid_context : stream == 1 ? 0 : invalid_value;
}

int cuStreamSynchronize(std::uintptr_t stream) {
    if (stream == 1) queued();
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
