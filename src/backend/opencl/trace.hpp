#pragma once

#include "backend/opencl/context.hpp"

#include <chrono>

// What `cloom::trace` collects. With no trace running, each of these costs one test.
namespace cloom::runtime {

using Clock = std::chrono::steady_clock;

struct Trace;

bool is_tracing();

/// Notes work on the host that ends now.
void trace_host(std::string_view category, std::string_view name, Clock::time_point start,
                std::uint64_t bytes = 0);

/// A command on its way into a queue. Its times are known once the device has run it.
class Command {
public:
    /// Without `timed`, it is only timed in a trace.
    explicit Command(Context& context, bool timed = false);

    /// The last argument of the call that queues it.
    cl_event* event() { return timed_ ? &event_ : nullptr; }

    /// Adds it to the trace, if there is one. A command of a side queue gets a track of its own.
    void note(std::string_view category, std::string_view name, std::uint64_t bytes, bool is_aside = false);

    /// Waits for it, and gives the time that it took on the device.
    double microseconds();

    Command(Command&& other) noexcept;
    Command& operator=(Command&&) = delete;
    ~Command();

private:
    friend struct Trace;

    Context* context_;
    bool timed_;
    Clock::time_point queued_;
    cl_event event_ = nullptr;
};

}  // namespace cloom::runtime
