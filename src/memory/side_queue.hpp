#pragma once

#include "backend/opencl/context.hpp"

namespace cloom::runtime {

/// A moment in a queue: all that was queued before it is done.
using Mark = Owned<cl_event>;

Mark mark(cl_command_queue queue);
/// What is queued from now on waits for the mark.
void follow(cl_command_queue queue, const Mark& mark);
void wait_for(const Mark& mark);

/// A queue for transfers that run beside the device's kernels. Only marks order it against them.
class SideQueue {
public:
    explicit SideQueue(Context& context);
    /// Waits, so that the memory of its transfers may go next.
    ~SideQueue();
    SideQueue(const SideQueue&) = delete;
    SideQueue& operator=(const SideQueue&) = delete;

    cl_command_queue handle() const { return queue_.get(); }
    /// Each gives the mark at which the transfer is done.
    Mark upload(const Pinned& source, const Buffer& target, std::size_t bytes);
    Mark download(const Buffer& source, const Pinned& target, std::size_t bytes);

private:
    template <class Enqueue>
    Mark move(Enqueue enqueue, std::string_view name, const Buffer& buffer, const Pinned& host,
              std::size_t bytes);

    Context& context_;
    Owned<cl_command_queue> queue_;
};

}  // namespace cloom::runtime
