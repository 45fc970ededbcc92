#include "runtime/pool.hpp"

#include "runtime/context.hpp"
#include "runtime/counts.hpp"

#include <algorithm>

namespace cloom::runtime {

Buffer::~Buffer() {
    if (memory_) pool_->take_back(*this);
}

void Buffer::swap(Buffer& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(memory_, other.memory_);
    std::swap(capacity_, other.capacity_);
    std::swap(owner_, other.owner_);
}

Buffer Pool::hand_out(Owned<cl_mem> memory, std::size_t capacity) {
    Buffer buffer;
    buffer.pool_ = this;
    buffer.memory_ = std::move(memory);
    buffer.capacity_ = capacity;
    ++counts.buffers_in_use;
    return buffer;
}

Buffer Pool::allocate(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    // The one freed last is the likeliest to be in a cache.
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const Idle& idle) {
        return idle.capacity >= bytes && idle.capacity - bytes <= bytes / 8;
    });
    if (found != idle_.rend()) {
        Buffer buffer = hand_out(std::move(found->memory), found->capacity);
        idle_bytes_ -= found->capacity;
        idle_.erase(std::next(found).base());
        return buffer;
    }
    ++counts.buffers_allocated;
    return hand_out(
        create("allocate memory", cl().CreateBuffer, context_.handle(), CL_MEM_READ_WRITE, bytes, nullptr),
        bytes);
}

Buffer Pool::share(const void* data, std::size_t bytes, std::shared_ptr<const void> owner) {
    Buffer buffer = hand_out(create("share host memory", cl().CreateBuffer, context_.handle(),
                                    CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, bytes, const_cast<void*>(data)),
                             0);
    buffer.owner_ = std::move(owner);
    return buffer;
}

void Pool::take_back(Buffer& buffer) noexcept {
    --counts.buffers_in_use;
    if (buffer.capacity_ == 0) {
        cl().Finish(context_.queue());
        buffer.memory_.reset();
        return;
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back({std::move(buffer.memory_), buffer.capacity_});
    idle_bytes_ += buffer.capacity_;
    while (idle_.size() > most_idle || idle_bytes_ > context_.hardware().info.memory_bytes / 4) {
        idle_bytes_ -= idle_.front().capacity;
        idle_.erase(idle_.begin());
    }
}

}  // namespace cloom::runtime
