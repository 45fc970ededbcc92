#include "backend/opencl/trace.hpp"

#include "base/fail.hpp"

#include <cloom/inspect.hpp>

#include <algorithm>
#include <atomic>
#include <map>

namespace cloom {
namespace runtime {
namespace {

double between(cl_event event, cl_profiling_info from, cl_profiling_info to) {
    const auto time = [&](cl_profiling_info which) {
        return query<cl_ulong>(cl().GetEventProfilingInfo, event, which);
    };
    return static_cast<double>(static_cast<std::int64_t>(time(to) - time(from))) / 1000;
}

double between(Clock::time_point from, Clock::time_point to) {
    return std::chrono::duration<double, std::micro>(to - from).count();
}

std::atomic<Trace*> running = nullptr;
std::mutex trace_mutex;

}  // namespace

struct Trace {
    Clock::time_point start = Clock::now();
    std::vector<TraceEvent> events;
    std::vector<std::pair<TraceEvent, Command>> commands;

    /// A device has a clock of its own, so a command is placed by the moment at which it was queued.
    void add_commands() {
        for (auto& [event, command] : commands) {
            event.microseconds = command.microseconds();
            event.start_microseconds =
                between(start, command.queued_) +
                between(command.event_, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START);
            events.push_back(std::move(event));
        }
        std::ranges::stable_sort(events, {}, &TraceEvent::start_microseconds);
        // That moment is known only roughly, but a queue runs one command at a time.
        std::map<std::string, double> free_from;
        for (TraceEvent& event : events) {
            if (event.device.empty()) continue;
            event.start_microseconds = std::max(event.start_microseconds, free_from[event.device]);
            free_from[event.device] = event.start_microseconds + event.microseconds;
        }
    }
};

bool is_tracing() {
    return running != nullptr;
}

void trace_host(std::string_view category, std::string_view name, Clock::time_point start,
                std::uint64_t bytes) {
    if (!is_tracing()) return;
    const std::scoped_lock lock(trace_mutex);
    if (Trace* trace = running)
        trace->events.push_back({std::string(category), std::string(name), "", between(trace->start, start),
                                 between(start, Clock::now()), bytes});
}

Command::Command(Context& context, bool timed) : context_(&context), timed_(timed || is_tracing()) {
    if (timed_) queued_ = Clock::now();
}

Command::Command(Command&& other) noexcept
    : context_(other.context_),
      timed_(other.timed_),
      queued_(other.queued_),
      event_(std::exchange(other.event_, nullptr)) {}

Command::~Command() {
    if (event_ != nullptr) Release()(event_);
}

void Command::note(std::string_view category, std::string_view name, std::uint64_t bytes, bool is_aside) {
    if (event_ == nullptr) return;
    const std::scoped_lock lock(trace_mutex);
    if (Trace* trace = running) {
        TraceEvent event{
            std::string(category), std::string(name), context_->hardware().info.name, 0, 0, bytes};
        if (is_aside) event.device += fmt::format(", {}s", name);
        trace->commands.emplace_back(std::move(event), std::move(*this));
    }
}

double Command::microseconds() {
    check(cl().WaitForEvents(1, &event_), "run a kernel");
    return between(event_, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END);
}

}  // namespace runtime

std::vector<TraceEvent> trace(const std::function<void()>& work) {
    runtime::Trace collected;
    if (runtime::Trace* none = nullptr; !runtime::running.compare_exchange_strong(none, &collected))
        refuse("a trace is running already");
    const auto stop = [] {
        const std::scoped_lock lock(runtime::trace_mutex);
        runtime::running = nullptr;
    };
    try {
        work();
    } catch (...) {
        stop();
        throw;
    }
    stop();
    collected.add_commands();
    return std::move(collected.events);
}

}  // namespace cloom
