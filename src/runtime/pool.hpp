#pragma once

#include "runtime/api.hpp"

#include <mutex>
#include <vector>

namespace cloom::runtime {

class Context;
class Pool;

/// Memory on a device. It goes back to its pool when it is destroyed.
class Buffer {
public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer();

    cl_mem handle() const { return memory_.get(); }
    explicit operator bool() const { return memory_ != nullptr; }

private:
    friend class Pool;
    void swap(Buffer& other) noexcept;

    Pool* pool_ = nullptr;
    Owned<cl_mem> memory_;
    /// 0 for the caller's own memory, which is never used again.
    std::size_t capacity_ = 0;
    std::shared_ptr<const void> owner_;
};

/// Keeps freed buffers for reuse, since drivers take long to allocate.
class Pool {
public:
    explicit Pool(Context& context) : context_(context) { idle_.reserve(most_idle + 1); }

    Buffer allocate(std::size_t bytes);

    /// A buffer that reads host memory in place, and holds `owner` until no kernel can read it.
    Buffer share(const void* data, std::size_t bytes, std::shared_ptr<const void> owner);

private:
    friend class Buffer;
    static constexpr std::size_t most_idle = 256;

    struct Idle {
        Owned<cl_mem> memory;
        std::size_t capacity;
    };

    Buffer hand_out(Owned<cl_mem> memory, std::size_t capacity);
    void take_back(Buffer& buffer) noexcept;

    Context& context_;
    std::mutex mutex_;
    /// The one that has waited longest comes first.
    std::vector<Idle> idle_;
    std::uint64_t idle_bytes_ = 0;
};

}  // namespace cloom::runtime
