#pragma once

#include "backend/opencl/api.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace cloom::runtime {

class Context;

/// Host memory that the bus can reach directly. No command may be using it when it is destroyed.
class Pinned {
public:
    Pinned(Context& context, std::size_t bytes);
    ~Pinned();
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;

    void* data() const { return data_; }
    std::size_t size() const { return size_; }

private:
    cl_command_queue queue_;
    Owned<cl_mem> buffer_;
    void* data_ = nullptr;
    std::size_t size_;
};

/// Pinned host memory, through which large transfers to and from a discrete GPU go. They go in pieces, so
/// that the bus moves one while the host copies another.
class Staging {
public:
    /// Copies `bytes` from `offset` on to or from `pinned`, or queues a command that does.
    using Move = std::function<void(std::size_t offset, std::size_t bytes, void* pinned)>;

    explicit Staging(Context& context) : context_(context) {}

    /// Whether a transfer of this size should be staged.
    bool suits(std::size_t bytes) const;
    /// Returns when the host's bytes are copied. The last pieces may still be in the queue.
    void upload(std::size_t bytes, const Move& copy, const Move& queue);
    void download(std::size_t bytes, const Move& copy, const Move& queue);

    /// Pinning takes long and the system has little of it, so larger images go in pieces.
    static constexpr std::size_t largest_block = std::size_t{64} << 20U;

    /// Lends one block of at least `bytes`. A queued upload may still be reading it.
    void with_block(std::size_t bytes, const std::function<void(void* pinned)>& use);

private:
    void* place(int index);

    Context& context_;
    std::mutex blocks_mutex_;
    std::vector<std::unique_ptr<Pinned>> blocks_;
    std::mutex mutex_;
    std::unique_ptr<Pinned> ring_;
    /// The first place in the ring that no queued upload reads.
    int free_place_ = 0;
};

}  // namespace cloom::runtime
