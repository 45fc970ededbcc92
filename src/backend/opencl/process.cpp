#include "backend/opencl/process.hpp"

#include "base/fail.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <atomic>
#include <cstdlib>

namespace cloom::runtime {
namespace {

std::atomic<bool> forked = false;
std::atomic<bool> exiting = false;

}  // namespace

void watch_process() {
#ifndef _WIN32
    [[maybe_unused]] static const int watches_forks = pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
    // Handlers run last to first, so this one runs before the driver's own.
    [[maybe_unused]] static const int watches_exit = std::atexit([] { exiting = true; });
}

void check_process() {
    if (forked)
        fail(
            "OpenCL cannot be used in a process that was forked after its parent used it; start the process "
            "with spawn, "
            "in Python with multiprocessing.get_context('spawn')");
}

bool driver_is_alive() {
    return !forked && !exiting;
}

}  // namespace cloom::runtime
