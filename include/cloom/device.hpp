#pragma once

#include <cloom/export.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cloom {

namespace runtime {
class Context;
}

/// What a driver says about a device.
struct CLOOM_API DeviceInfo {
    std::string name;
    std::string platform;
    std::string vendor;
    std::string type;  ///< "gpu", "accelerator" or "cpu"
    std::string version;
    std::string driver_version;
    int compute_units = 0;
    std::uint64_t memory_bytes = 0;
    bool shares_host_memory = false;
    std::uint64_t largest_allocation_bytes = 0;
    std::uint64_t local_memory_bytes = 0;
    std::size_t largest_work_group = 0;
    /// The same along each axis.
    std::vector<std::size_t> largest_work_group_sides;
    std::vector<std::string> extensions;

    /// Whether `extensions` holds this name.
    bool has_extension(std::string_view extension) const;
};

/// A handle to an OpenCL device, valid until the process ends.
class CLOOM_API Device {
public:
    /// The default device: the one last passed to `set_default_device`, else the one that `CLOOM_DEVICE`
    /// selects, else the best. Throws if there is none.
    Device();

    /// The best device that matches every part of a selector such as "gpu", "amd", "intel:cpu" or "gpu:1".
    explicit Device(std::string_view selector);

    /// Its name, its kind and its limits.
    const DeviceInfo& info() const;

    /// More of what the driver says, as labels and values for people. They may change between releases.
    std::vector<std::pair<std::string, std::string>> details() const;

    bool operator==(const Device&) const = default;

private:
    friend class runtime::Context;
    explicit Device(runtime::Context* context) : context_(context) {}

    runtime::Context* context_;
};

/// Every usable device, best first. Throws if there is none, and says why.
CLOOM_API std::vector<Device> devices();

/// Sets where new images go, for the whole process. Existing images stay where they are.
CLOOM_API void set_default_device(const Device& device);

}  // namespace cloom
