#pragma once

#include "backend/opencl/conventions.hpp"
#include "base/tuning.hpp"
#include "cloom/device.hpp"

// What the command's doctor and tuner need to know of the drivers.
namespace cloom::detail {

/// All that the loader offers, whether or not cloom can use it.
struct Inventory {
    struct Usable {
        DeviceInfo info;
        unsigned vendor_id = 0;
    };
    struct Skipped {
        std::string reason;
        std::string cure;
    };

    std::vector<std::string> platforms;
    /// Best first.
    std::vector<Usable> usable;
    std::vector<Skipped> skipped;
};

CLOOM_API Inventory take_inventory();

/// The path of the OpenCL library that is in use. Throws if there is none.
CLOOM_API std::string loader_path();

/// The names of a driver's platforms. It is loaded as a loader would, but alone, so that a fault is its own.
CLOOM_API std::vector<std::string> platforms_of_driver(const std::string& library);

CLOOM_API runtime::Conventions system_conventions();

struct TuningState {
    /// It takes a CPU's schedules, and their knobs.
    bool is_cpu = false;
    /// What the table has for the device, and what is in effect.
    Tuning tabled;
    Tuning current;
};

/// If the selector, or else CLOOM_DEVICE, has the part `all`: each device that matches, best first. Else
/// none.
CLOOM_API std::vector<Device> devices_to_share_work(std::string_view selector);

CLOOM_API TuningState tuning_state(const Device& device);
/// Uses it from now on, in this process. Nothing else may be using the device.
CLOOM_API void try_tuning(const Device& device, const Tuning& tuning);
/// Keeps it in the cache, for this device and driver. Throws if it cannot.
CLOOM_API void keep_tuning(const Device& device, const Tuning& tuning);

}  // namespace cloom::detail
