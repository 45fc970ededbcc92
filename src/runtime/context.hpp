#pragma once

#include "runtime/discovery.hpp"
#include "runtime/pool.hpp"

#include <mutex>

namespace cloom::runtime {

/// One device, with its one in-order queue. The order is what makes it safe to hand a buffer to the next user
/// while kernels that read it are still waiting to run.
class Context {
public:
    explicit Context(Hardware hardware) : hardware_(std::move(hardware)), pool_(*this) {}

    static Context& of(const Device& device) { return *device.context_; }
    Device device() { return Device(this); }

    const Hardware& hardware() const { return hardware_; }
    const DeviceLimits& limits() const { return hardware_.limits; }
    Pool& pool() { return pool_; }

    /// Both are made on first use, so that listing devices starts nothing on them.
    cl_context handle();
    cl_command_queue queue();

    /// Waits for all that is queued.
    void finish();

private:
    void open();

    Hardware hardware_;
    std::mutex opening_;
    Owned<cl_context> context_;
    Owned<cl_command_queue> queue_;
    Pool pool_;
};

}  // namespace cloom::runtime
