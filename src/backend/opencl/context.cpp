#include "backend/opencl/context.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "backend/opencl/devices/affinity.hpp"
#include "backend/opencl/devices/tuning_table.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"

namespace cloom::runtime {

namespace {

struct Queues {
    std::mutex mutex;
    std::map<cl_command_queue, Context*> contexts;
};

Queues& known_queues() {
    static auto* const queues = new Queues();
    return *queues;
}

}  // namespace

Context& Context::in_queue(cl_command_queue queue) {
    const auto ask = [&]<class T>(T, cl_command_queue_info what) {
        return query<T>(cl().GetCommandQueueInfo, queue, what);
    };
    if ((ask(cl_bitfield(), CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        refuse("the queue runs commands out of order; give cloom one that keeps their order");
    const std::scoped_lock lock(known_queues().mutex);
    auto& contexts = known_queues().contexts;
    if (const auto found = contexts.find(queue); found != contexts.end()) return *found->second;
    auto made = std::make_unique<Context>(hardware_of(ask(cl_device_id(), CL_QUEUE_DEVICE)));
    auto* const context = ask(cl_context(), CL_QUEUE_CONTEXT);
    check(cl().RetainContext(context), "adopt a context");
    made->context_.reset(context);
    check(cl().RetainCommandQueue(queue), "adopt a queue");
    made->queue_.reset(queue);
    made->is_open_ = true;
    return *(contexts[queue] = made.release());
}

Context::Context(Hardware hardware) : hardware_(std::move(hardware)), pool_(*this), staging_(*this) {
    set_tuning(tuning_of(hardware_.info));
}

void Context::open() {
    if (is_open_) return;
    const std::scoped_lock lock(opening_);
    if (queue_) return;
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(hardware_.platform), 0};
    context_ = create("open the device", cl().CreateContext, properties.data(), 1, &hardware_.device, nullptr,
                      nullptr);
    queue_ = create("open the device", cl().CreateCommandQueue, context_.get(), hardware_.device,
                    CL_QUEUE_PROFILING_ENABLE);
    // Whoever sets PoCL's own variable has chosen for themselves.
    if (hardware_.quirks.shares_cores && environment("POCL_AFFINITY").empty())
        pin_workers(hardware_, context_.get());
    const std::scoped_lock listing(known_queues().mutex);
    known_queues().contexts[queue_.get()] = this;
    is_open_ = true;
}

cl_context Context::handle() {
    open();
    return context_.get();
}

cl_command_queue Context::queue() {
    open();
    return queue_.get();
}

bool Context::is_shortage(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
           status == CL_OUT_OF_HOST_MEMORY;
}

void Context::flush() {
    // PoCL compiles on its own threads, and crashes if `exit` destroys its compiler under them. This runs
    // before any static object is destroyed, which a handler for `atexit` cannot promise.
    struct Unfinished {
        std::array<Context*, 16> contexts{};
        ~Unfinished() {
            for (Context* context : contexts) {
                if (context != nullptr) context->settle();
            }
        }
    };
    thread_local Unfinished unfinished;
    const auto place = std::ranges::find_if(
        unfinished.contexts, [&](const Context* each) { return each == this || each == nullptr; });
    if (place != unfinished.contexts.end()) *place = this;
    check(cl().Flush(queue()), "start a kernel");
}

void Context::settle() noexcept {
    // A queue that fails twice runs nothing more.
    if (driver_is_alive() && cl().Finish(queue_.get()) != CL_SUCCESS) cl().Finish(queue_.get());
}

void Context::finish() {
    check(cl().Finish(queue()), "run a kernel");
}

}  // namespace cloom::runtime
