#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <map>
#include <string>
#include <vector>

namespace mock {

inline constexpr std::size_t qualcomm_padding = 64;

/// A platform with one device, or none. Its address is the handle of both.
struct Device {
    /// A loader finds its way through the first word of every handle.
    const cl_icd_dispatch* dispatch = nullptr;
    std::map<std::string, std::string> facts;

    const std::string& text(const std::string& key) const { return facts.at(key); }
    cl_ulong number(const std::string& key) const { return std::stoull(text(key), nullptr, 0); }
    bool has(const std::string& extension) const {
        return (text("extensions") + ' ').find(extension + ' ') != std::string::npos;
    }
    /// A kernel's own limit falls with the registers that it uses.
    std::size_t kernel_group() const { return std::min(number("group"), number("kernel_group")); }
};

/// What `CLOOM_MOCK` asks for: devices with ';' between them, each a name and then ",fact=value" for any
/// change.
std::vector<Device> requested_devices();

/// The bytes that answer a query; empty if the real device should.
std::string device_answer(const Device& device, cl_device_info query);
std::string platform_answer(const Device& device, cl_platform_info query);

}  // namespace mock
