#include "backend/opencl/context.hpp"
#include "backend/opencl/devices/tuning_table.hpp"
#include "base/fail.hpp"
#include "base/shared_library.hpp"
#include "detail/devices.hpp"

#include <algorithm>
#include <array>

namespace cloom::detail {
namespace {

/// How the table that every driver's handles point to begins.
struct Dispatch {
    decltype(&clGetPlatformIDs) get_platform_ids;
    decltype(&clGetPlatformInfo) get_platform_info;
    decltype(&clGetDeviceIDs) get_device_ids;
};

}  // namespace

Inventory take_inventory() {
    const runtime::Survey survey = runtime::survey();
    Inventory inventory{survey.platforms, {}, {}};
    for (const runtime::Hardware& found : survey.usable)
        inventory.usable.push_back({found.info, found.vendor_id});
    for (const runtime::Skipped& skipped : survey.skipped)
        inventory.skipped.push_back({skipped.reason, skipped.cure});
    return inventory;
}

std::string loader_path() {
    return library_holding(reinterpret_cast<void*>(runtime::cl().GetPlatformIDs));
}

std::vector<std::string> platforms_of_driver(const std::string& library) {
    const auto find =
        SharedLibrary(library).find<void*(CL_API_CALL*)(const char*)>("clGetExtensionFunctionAddress");
    const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(
        find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
    if (list == nullptr) fail("{} is not an OpenCL driver", library);
    std::array<cl_platform_id, 16> platforms{};
    cl_uint count = 0;
    std::vector<std::string> names;
    if (list(0, nullptr, &count) != CL_SUCCESS || count == 0)
        fail("it finds none of its hardware, or its kernel module is not loaded");
    list(std::min<cl_uint>(count, platforms.size()), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        if (platform == nullptr) continue;
        const Dispatch& calls = **reinterpret_cast<Dispatch**>(platform);
        names.push_back(runtime::query_text(calls.get_platform_info, platform, CL_PLATFORM_NAME));
        calls.get_device_ids(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    }
    return names;
}

runtime::Conventions system_conventions() {
    return runtime::conventions();
}

TuningState tuning_state(const Device& device) {
    return {runtime::Context::of(device).limits().is_cpu, runtime::tabled_tuning(device.info()),
            runtime::tuning_of(device.info())};
}

void try_tuning(const Device& device, const Tuning& tuning) {
    runtime::Context::of(device).set_tuning(tuning);
}

void keep_tuning(const Device& device, const Tuning& tuning) {
    runtime::store_tuning(device.info(), tuning);
}

}  // namespace cloom::detail
