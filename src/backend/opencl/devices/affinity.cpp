#include "backend/opencl/devices/affinity.hpp"

#ifdef __linux__
#include <sched.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace cloom::runtime {
namespace {

/// Each worker waits here for all the others, so none comes twice. If some are busy, none is pinned.
struct Meeting {
    std::vector<int> cores;
    std::size_t arrived = 0;
    bool is_called_off = false;
    std::mutex mutex;
    std::condition_variable change;

    void attend() {
        constexpr std::chrono::milliseconds patience(50);
        std::unique_lock lock(mutex);
        const int core = cores.at(arrived++);
        if (!change.wait_for(lock, patience, [&] { return is_called_off || arrived == cores.size(); }))
            is_called_off = true;
        change.notify_all();
        if (is_called_off) return;
        cpu_set_t own{};
        CPU_SET(core, &own);
        sched_setaffinity(0, sizeof own, &own);
    }
};

std::vector<int> allowed_cores() {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    }
    return cores;
}

}  // namespace

// A native kernel is a function of the host that runs on a worker. Those of different queues run at once.
void pin_workers(const Hardware& hardware, cl_context context) {
    Meeting meeting;
    meeting.cores = allowed_cores();
    if (std::ssize(meeting.cores) != hardware.info.compute_units) return;
    std::vector<Owned<cl_command_queue>> queues(meeting.cores.size());
    for (auto& queue : queues)
        queue = create("open the device", cl().CreateCommandQueue, context, hardware.device, 0);
    struct Arguments {
        Meeting* meeting;
    } arguments{&meeting};
    const auto attend = [](void* copy) { static_cast<Arguments*>(copy)->meeting->attend(); };
    for (const auto& queue : queues) {
        cl().EnqueueNativeKernel(queue.get(), attend, &arguments, sizeof arguments, 0, nullptr, nullptr, 0,
                                 nullptr, nullptr);
        cl().Flush(queue.get());
    }
    for (const auto& queue : queues) cl().Finish(queue.get());
}

}  // namespace cloom::runtime
#else
void cloom::runtime::pin_workers(const Hardware&, cl_context) {}
#endif
