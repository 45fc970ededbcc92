#include "memory/pool.hpp"

#include "backend/opencl/context.hpp"
#include "backend/opencl/counts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cloom::runtime {
namespace {

/// Memory that is shared with the host is reported whole, but is not ours to sit on.
std::uint64_t most_idle_bytes(const Hardware& hardware) {
    const DeviceInfo& info = hardware.info;
    if (hardware.quirks.overstates_memory) return std::min<std::uint64_t>(info.memory_bytes / 4, 128U << 20U);
    return std::min(info.memory_bytes / 4, std::uint64_t{info.shares_host_memory ? 1U : 8U} << 30U);
}

cl_int make_buffer(Memory& memory, cl_mem_flags flags, std::size_t bytes, const void* data) {
    cl_int status = CL_SUCCESS;
    memory.handle.reset(
        cl().CreateBuffer(memory.context.handle(), flags, bytes, const_cast<void*>(data), &status));
    return status;
}

cl_int make_own(Memory& memory) {
    const Hardware& hardware = memory.context.hardware();
    if (!hardware.has_fine_svm) {
        // Mali and Intel map such a buffer with no copy.
        return make_buffer(
            memory,
            hardware.info.shares_host_memory ? CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE,
            memory.capacity, nullptr);
    }
    constexpr cl_bitfield fine_grain = 1U << 10U;
    cl_context context = memory.context.handle();
    memory.host = cl().svm_alloc(context, CL_MEM_READ_WRITE | fine_grain, memory.capacity, 0);
    if (memory.host == nullptr) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    memory.backing = {memory.host, [context](void* data) { cl().svm_free(context, data); }};
    return make_buffer(memory, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, memory.capacity, memory.host);
}

}  // namespace

Memory::~Memory() {
    if (backing && handle) context.settle();
}

void GiveBack::operator()(Memory* memory) const noexcept {
    --counts.buffers_in_use;
    if (!driver_is_alive()) return;
    std::unique_ptr<Memory> owned(memory);
    if (owned->capacity > 0) owned->context.pool().keep(std::move(owned));
}

Buffer Pool::hand_out(std::unique_ptr<Memory> memory) {
    const std::scoped_lock lock(mutex_);
    most_in_use_ = std::max(most_in_use_, in_use_ += memory->capacity);
    Buffer buffer;
    buffer.memory_.reset(memory.release());
    ++counts.buffers_in_use;
    return buffer;
}

std::unique_ptr<Memory> Pool::take_idle(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    // The one freed last is the likeliest to be in a cache.
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const auto& idle) {
        return idle->capacity >= bytes && idle->capacity - bytes <= bytes / 8;
    });
    if (found == idle_.rend()) return nullptr;
    std::unique_ptr<Memory> memory = std::move(*found);
    idle_bytes_ -= memory->capacity;
    idle_.erase(std::next(found).base());
    return memory;
}

Buffer Pool::allocate(std::size_t bytes) {
    if (auto idle = take_idle(bytes)) return hand_out(std::move(idle));
    ++counts.buffers_allocated;
    auto memory = std::make_unique<Memory>(context_, bytes);
    context_.insist(fmt::format("allocate {} bytes on {}", bytes, context_.hardware().info.name),
                    [&] { return make_own(*memory); });
    return hand_out(std::move(memory));
}

Buffer Pool::share(const void* data, std::size_t bytes, const std::shared_ptr<const void>& owner) {
    auto memory = std::make_unique<Memory>(context_, 0);
    // With no owner it must still wait for the kernels, since the caller may free the memory next.
    memory->backing = std::shared_ptr<const void>(owner, data);
    context_.insist("share host memory", [&] {
        return make_buffer(*memory, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, bytes, data);
    });
    return hand_out(std::move(memory));
}

Buffer Pool::borrow(Owned<cl_mem> handle, std::shared_ptr<const void> owner, Handover handover) {
    auto memory = std::make_unique<Memory>(context_, 0);
    memory->handle = std::move(handle);
    memory->backing = std::move(owner);
    memory->handover = handover;
    return hand_out(std::move(memory));
}

bool Pool::give_back() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return false;
    idle_.clear();
    idle_bytes_ = 0;
    // The driver frees a buffer only after the commands that use it.
    context_.settle();
    return true;
}

void Pool::keep(std::unique_ptr<Memory> memory) noexcept {
    const std::scoped_lock lock(mutex_);
    in_use_ -= memory->capacity;
    idle_bytes_ += memory->capacity;
    idle_.push_back(std::move(memory));
    // Photos of many sizes would otherwise fill the pool with buffers that nothing fits.
    const std::uint64_t most_bytes =
        std::min(most_idle_bytes(context_.hardware()), std::max<std::uint64_t>(3 * most_in_use_, 16U << 20U));
    while (idle_.size() > most_idle || idle_bytes_ > most_bytes) {
        idle_bytes_ -= idle_.front()->capacity;
        idle_.erase(idle_.begin());
    }
}

}  // namespace cloom::runtime
