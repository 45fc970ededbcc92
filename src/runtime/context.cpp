#include "runtime/context.hpp"

#include <array>

namespace cloom::runtime {

void Context::open() {
    const std::scoped_lock lock(opening_);
    if (queue_) return;
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(hardware_.platform), 0};
    context_ = create("open the device", cl().CreateContext, properties.data(), 1, &hardware_.device, nullptr,
                      nullptr);
    queue_ = create("open the device", cl().CreateCommandQueue, context_.get(), hardware_.device,
                    CL_QUEUE_PROFILING_ENABLE);
}

cl_context Context::handle() {
    open();
    return context_.get();
}

cl_command_queue Context::queue() {
    open();
    return queue_.get();
}

void Context::finish() {
    check(cl().Finish(queue()), "run a kernel");
}

}  // namespace cloom::runtime
