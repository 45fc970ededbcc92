#pragma once

#include "backend/opencl/api.hpp"
#include "backend/opencl/devices/quirks.hpp"
#include "base/device_limits.hpp"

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
    /// The host and the device can both use one allocation, with no call to hand it over.
    bool has_fine_svm = false;
    Quirks quirks = {};
};

/// A platform or a device that cloom cannot use.
struct Skipped {
    std::string reason;
    std::string cure;
};

struct Survey {
    std::vector<std::string> platforms;
    /// Best first.
    std::vector<Hardware> usable;
    std::vector<Skipped> skipped;
};

Survey survey();

/// Throws if cloom cannot use the device.
Hardware hardware_of(cl_device_id device);

/// Every usable device, best first. Throws, with the reasons, if there is none.
std::vector<Hardware> discover();

}  // namespace cloom::runtime
