#include "memory/side_queue.hpp"

#include "backend/opencl/trace.hpp"

namespace cloom::runtime {

Mark mark(cl_command_queue queue) {
    cl_event event = nullptr;
    check(cl().EnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "mark a queue");
    Mark made(event);
    // Another queue may wait only for what has been sent to the device.
    check(cl().Flush(queue), "start a queue");
    return made;
}

void follow(cl_command_queue queue, const Mark& mark) {
    cl_event event = mark.get();
    check(cl().EnqueueBarrierWithWaitList(queue, 1, &event, nullptr), "order two queues");
}

void wait_for(const Mark& mark) {
    cl_event event = mark.get();
    check(cl().WaitForEvents(1, &event), "finish a frame");
}

SideQueue::SideQueue(Context& context)
    : context_(context),
      queue_(create("open a stream", cl().CreateCommandQueue, context.handle(), context.hardware().device,
                    CL_QUEUE_PROFILING_ENABLE)) {}

SideQueue::~SideQueue() {
    if (driver_is_alive()) cl().Finish(handle());
}

template <class Enqueue>
Mark SideQueue::move(Enqueue enqueue, std::string_view name, const Buffer& buffer, const Pinned& host,
                     std::size_t bytes) {
    Command command(context_);
    context_.insist("transfer a frame", [&] {
        return enqueue(handle(), buffer.handle(), CL_FALSE, 0, bytes, host.data(), 0, nullptr,
                       command.event());
    });
    try {
        command.note("transfer", name, bytes, true);
        return mark(handle());
    } catch (...) {
        // With no mark, nobody would know when the memory is free.
        cl().Finish(handle());
        throw;
    }
}

Mark SideQueue::upload(const Pinned& source, const Buffer& target, std::size_t bytes) {
    return move(cl().EnqueueWriteBuffer, "upload", target, source, bytes);
}

Mark SideQueue::download(const Buffer& source, const Pinned& target, std::size_t bytes) {
    return move(cl().EnqueueReadBuffer, "download", source, target, bytes);
}

}  // namespace cloom::runtime
