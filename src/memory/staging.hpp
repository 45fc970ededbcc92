#pragma once

#include "backend/opencl/api.hpp"

#include <deque>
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

/// Pinned host memory, through which large transfers to and from a discrete GPU go. The bus is several times
/// faster than one core's copy, so a few threads each move a piece at a time.
class Staging {
public:
    /// Moves `bytes` from `offset` on, by way of `pinned`.
    using Move = std::function<void(std::size_t offset, std::size_t bytes, void* pinned)>;

    static constexpr std::size_t piece_bytes = std::size_t{2} << 20U;

    static std::size_t most_lanes();

    explicit Staging(Context& context) : context_(context) {}

    /// Calls `move` for each piece of `bytes`, and returns when all are done.
    void in_pieces(std::size_t bytes, const Move& move);

    /// Pinning takes long and the system has little of it, so larger images go in pieces.
    static constexpr std::size_t largest_block = std::size_t{64} << 20U;

    /// Lends one block of at least `bytes`. A queued upload may still be reading it.
    void with_block(std::size_t bytes, const std::function<void(void* pinned)>& use);

private:
    Context& context_;
    std::mutex blocks_mutex_;
    std::vector<std::unique_ptr<Pinned>> blocks_;
    std::mutex mutex_;
    std::deque<Pinned> lanes_;
};

}  // namespace cloom::runtime
