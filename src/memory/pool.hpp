#pragma once

#include "backend/opencl/api.hpp"

#include <mutex>
#include <vector>

namespace cloom::runtime {

class Context;
class Pool;

/// What lends memory of another API to OpenCL, and gives it back. Each extension has such a pair.
struct Handover {
    using Call = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                      cl_event*);
    Call acquire = nullptr;
    Call release = nullptr;
};

/// One allocation by the driver.
struct Memory {
    Memory(Context& owner, std::size_t bytes) : context(owner), capacity(bytes) {}
    ~Memory();

    Context& context;
    /// 0 for the caller's own memory, which is never used again.
    std::size_t capacity = 0;
    /// The host memory behind the buffer, if there is any that must outlive it.
    std::shared_ptr<const void> backing = {};
    /// Where the host may read and write it while no command uses it; null if it must ask the driver.
    void* host = nullptr;
    Owned<cl_mem> handle = {};
    Handover handover = {};
};

struct GiveBack {
    void operator()(Memory* memory) const noexcept;
};

/// Memory on a device. It goes back to its pool when it is destroyed.
class Buffer {
public:
    cl_mem handle() const { return memory_ ? memory_->handle.get() : nullptr; }
    void* host() const { return memory_->host; }
    const Handover& handover() const { return memory_->handover; }
    explicit operator bool() const { return memory_ != nullptr; }

private:
    friend class Pool;
    std::unique_ptr<Memory, GiveBack> memory_;
};

/// Keeps freed buffers for reuse, since drivers take long to allocate.
class Pool {
public:
    explicit Pool(Context& context) : context_(context) { idle_.reserve(most_idle + 1); }

    Buffer allocate(std::size_t bytes);

    /// A buffer that reads host memory in place, and holds `owner` until no kernel can read it.
    Buffer share(const void* data, std::size_t bytes, const std::shared_ptr<const void>& owner);

    /// A caller's buffer or image. It holds `owner`, if there is one, until no kernel can use the memory.
    Buffer borrow(Owned<cl_mem> handle, std::shared_ptr<const void> owner, Handover handover = {});

    /// Gives all idle buffers back to the driver, and says whether there were any.
    bool give_back();

private:
    friend struct GiveBack;
    static constexpr std::size_t most_idle = 256;

    std::unique_ptr<Memory> take_idle(std::size_t bytes);
    void keep(std::unique_ptr<Memory> memory) noexcept;
    Buffer hand_out(std::unique_ptr<Memory> memory);

    Context& context_;
    std::mutex mutex_;
    /// The one that has waited longest comes first.
    std::vector<std::unique_ptr<Memory>> idle_;
    std::uint64_t idle_bytes_ = 0;
    std::uint64_t in_use_ = 0;
    std::uint64_t most_in_use_ = 0;
};

}  // namespace cloom::runtime
