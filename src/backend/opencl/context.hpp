#pragma once

#include "backend/opencl/devices/discovery.hpp"
#include "memory/pool.hpp"
#include "memory/staging.hpp"
#include "memory/zeros.hpp"

#include <atomic>
#include <mutex>

namespace cloom::runtime {

/// One device, with its one in-order queue. The order is what makes it safe to hand a buffer to the next user
/// while kernels that read it are still waiting to run.
class Context {
public:
    explicit Context(Hardware hardware);

    /// The one that works in this queue. It is made on first use, and never destroyed.
    static Context& in_queue(cl_command_queue queue);

    static Context& of(const Device& device) {
        check_process();
        return *device.context_;
    }
    Device device() { return Device(this); }

    const Hardware& hardware() const { return hardware_; }
    const DeviceLimits& limits() const { return hardware_.limits; }
    /// For `cloom tune`, while nothing else uses the device.
    void set_tuning(const Tuning& tuning) { hardware_.limits.tuning = tuning; }
    Pool& pool() { return pool_; }
    Staging& staging() { return staging_; }
    Zeros& zeros() { return zeros_; }

    /// Both are made on first use, so that listing devices starts nothing on them.
    cl_context handle();
    cl_command_queue queue();

    /// Makes a call that returns a status, as `check` does. If memory is short, frees the pool and tries
    /// again. Some drivers allocate a buffer only when a command first uses it.
    template <class Call>
    void insist(std::string_view action, const Call& call) {
        cl_int status = call();
        if (is_shortage(status) && pool_.give_back()) status = call();
        check(status, action);
    }

    /// Starts what is queued. The calling thread will wait for it before it ends.
    void flush();

    /// Waits for all that is queued.
    void finish();

    /// The same for a destructor, which cannot throw.
    void settle() noexcept;

private:
    void open();
    static bool is_shortage(cl_int status);

    Hardware hardware_;
    std::mutex opening_;
    std::atomic<bool> is_open_ = false;
    Owned<cl_context> context_;
    Owned<cl_command_queue> queue_;
    Pool pool_;
    Staging staging_;
    Zeros zeros_{*this};
};

}  // namespace cloom::runtime
