#pragma once

#include "backend/opencl/devices/discovery.hpp"

namespace cloom::runtime {

/// Gives each worker thread of a CPU's driver a core of its own, on Linux. It does so only if the driver has
/// one thread for each core that the process may use, so that processes never crowd on a few cores.
void pin_workers(const Hardware& hardware, cl_context context);

}  // namespace cloom::runtime
