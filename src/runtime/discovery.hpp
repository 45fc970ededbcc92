#pragma once

#include "base/device_limits.hpp"
#include "runtime/api.hpp"
#include "runtime/quirks.hpp"

#include <cloom/device.hpp>

#include <vector>

namespace cloom::runtime {

/// A usable device, before anything is made on it.
struct Hardware {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    DeviceInfo info;
    DeviceLimits limits;
    cl_uint vendor_id = 0;
    cl_uint megahertz = 0;
    bool rounds_division = false;
    Quirks quirks = {};
};

/// Every usable device, best first. Throws, with the reasons, if there is none.
std::vector<Hardware> discover();

}  // namespace cloom::runtime
