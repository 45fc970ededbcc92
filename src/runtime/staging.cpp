#include "runtime/staging.hpp"

#include "base/shape.hpp"
#include "runtime/context.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace cloom::runtime {

void Staging::add_lane() {
    Lane lane{create("pin memory", cl().CreateBuffer, context_.handle(),
                     CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, piece_bytes, nullptr),
              nullptr};
    context_.insist("pin memory", [&] {
        cl_int status = CL_SUCCESS;
        lane.pinned =
            cl().EnqueueMapBuffer(context_.queue(), lane.buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                  piece_bytes, 0, nullptr, nullptr, &status);
        return status;
    });
    lanes_.push_back(std::move(lane));
}

void Staging::in_pieces(std::size_t bytes, const Move& move) {
    constexpr std::size_t most_lanes = 8;
    const std::size_t count = std::min({divide_up(bytes, piece_bytes), most_lanes,
                                        std::max<std::size_t>(std::thread::hardware_concurrency(), 2)});
    const std::scoped_lock lock(mutex_);
    while (lanes_.size() < count) add_lane();
    std::atomic<std::size_t> next = 0;
    const auto drive = [&](void* pinned) {
        for (std::size_t offset = 0; (offset = next.fetch_add(piece_bytes)) < bytes;)
            move(offset, std::min(piece_bytes, bytes - offset), pinned);
    };
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < count; ++i)
        others.push_back(std::async(std::launch::async, drive, lanes_[i].pinned));
    drive(lanes_[0].pinned);
    for (std::future<void>& other : others) other.get();
}

}  // namespace cloom::runtime
