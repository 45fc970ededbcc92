#include "runtime/process.hpp"

#include "base/fail.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace cloom::runtime {
namespace {

std::atomic<bool> forked = false;
std::atomic<bool> exiting = false;

}  // namespace

void watch_process() {
    // Handlers run last to first, so this one runs before the driver's own.
    [[maybe_unused]] static const bool watching =
        pthread_atfork(nullptr, nullptr, [] { forked = true; }) == 0 &&
        std::atexit([] { exiting = true; }) == 0;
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
