#include "memory/staging.hpp"

#include "backend/opencl/context.hpp"
#include "base/environment.hpp"

#include <algorithm>
#include <bit>

namespace cloom::runtime {
namespace {

constexpr std::size_t piece_bytes = std::size_t{2} << 20U, most_blocks = 8;
constexpr int ring_places = 8;

}  // namespace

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
    if (blocks_.size() < most_blocks) blocks_.push_back(std::move(block));
}

bool Staging::suits(std::size_t bytes) const {
    // The driver's own way is as fast for anything smaller. Drivers count the ring against the device's
    // memory.
    constexpr std::size_t least_bytes = std::size_t{512} << 10U;
    const DeviceInfo& device = context_.hardware().info;
    return !device.shares_host_memory && bytes >= least_bytes && !debug_switch("no_staging") &&
           std::min(context_.limits().largest_allocation, device.memory_bytes / 8) >=
               ring_places * piece_bytes;
}

void* Staging::place(int index) {
    if (!ring_) ring_ = std::make_unique<Pinned>(context_, ring_places * piece_bytes);
    return static_cast<char*>(ring_->data()) + static_cast<std::size_t>(index) * piece_bytes;
}

void Staging::upload(std::size_t bytes, const Move& copy, const Move& queue) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
        if (free_place_ == ring_places) {
            context_.finish();
            free_place_ = 0;
        }
        void* const pinned = place(free_place_++);
        copy(offset, std::min(piece_bytes, bytes - offset), pinned);
        queue(offset, std::min(piece_bytes, bytes - offset), pinned);
        context_.flush();
    }
}

/// The queue is in order, so the uploads before these commands have left the ring when they write to it.
void Staging::download(std::size_t bytes, const Move& copy, const Move& queue) {
    const std::scoped_lock lock(mutex_);
    const auto move = [&](const Move& how, std::size_t offset) {
        if (offset < bytes)
            how(offset, std::min(piece_bytes, bytes - offset),
                place(static_cast<int>(offset / piece_bytes % 2)));
    };
    // If this fails halfway, the next upload waits for what it has queued.
    free_place_ = ring_places;
    move(queue, 0);
    for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
        context_.finish();
        move(queue, offset + piece_bytes);
        context_.flush();
        move(copy, offset);
    }
    free_place_ = 0;
}

}  // namespace cloom::runtime
