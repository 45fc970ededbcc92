#include "memory/staging.hpp"

#include "backend/opencl/context.hpp"
#include "base/parallel.hpp"
#include "base/shape.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <thread>

namespace cloom::runtime {

Pinned::Pinned(Context& context, std::size_t bytes)
    : queue_(context.queue()),
      buffer_(create("pin memory", cl().CreateBuffer, context.handle(),
                     CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr)),
      size_(bytes) {
    context.insist("pin memory", [&] {
        cl_int status = CL_SUCCESS;
        data_ = cl().EnqueueMapBuffer(queue_, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                      nullptr, nullptr, &status);
        return status;
    });
}

Pinned::~Pinned() {
    if (driver_is_alive()) cl().EnqueueUnmapMemObject(queue_, buffer_.get(), data_, 0, nullptr, nullptr);
}

std::size_t Staging::most_lanes() {
    static const std::size_t most = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, 8);
    return most;
}

void Staging::with_block(std::size_t bytes, const std::function<void(void*)>& use) {
    std::unique_ptr<Pinned> block;
    std::unique_lock lock(blocks_mutex_);
    if (!blocks_.empty()) {
        block = std::move(blocks_.back());
        blocks_.pop_back();
    }
    lock.unlock();
    if (!block || block->size() < bytes) block = std::make_unique<Pinned>(context_, std::bit_ceil(bytes));
    use(block->data());
    lock.lock();
    if (blocks_.size() < most_lanes()) blocks_.push_back(std::move(block));
}

void Staging::in_pieces(std::size_t bytes, const Move& move) {
    const std::size_t count = std::min(divide_up(bytes, piece_bytes), most_lanes());
    const std::scoped_lock lock(mutex_);
    while (lanes_.size() < count) lanes_.emplace_back(context_, piece_bytes);
    std::atomic<std::size_t> next = 0;
    in_parallel(count, [&](std::size_t lane) {
        for (std::size_t offset = 0; (offset = next.fetch_add(piece_bytes)) < bytes;)
            move(offset, std::min(piece_bytes, bytes - offset), lanes_[lane].data());
    });
}

}  // namespace cloom::runtime
