// What people run clinfo for.
#include "backend/opencl/context.hpp"

#include <fmt/ranges.h>

namespace cloom {

std::vector<std::pair<std::string, std::string>> Device::details() const {
    using runtime::cl;
    const runtime::Hardware& hardware = runtime::Context::of(*this).hardware();
    const DeviceInfo& info = hardware.info;
    const auto ask = [&]<class T>(T, cl_device_info what) {
        return runtime::query<T>(cl().GetDeviceInfo, hardware.device, what);
    };
    const auto text = [&](cl_device_info what) {
        return runtime::query_text(cl().GetDeviceInfo, hardware.device, what);
    };
    const auto yes_no = [](bool holds) { return holds ? "yes" : "no"; };
    const auto size = [](std::uint64_t bytes) {
        return bytes >= 10U << 20U ? fmt::format("{} MiB", bytes >> 20U)
                                   : fmt::format("{} KiB", bytes >> 10U);
    };
    const cl_device_fp_config floats = ask(cl_device_fp_config(), CL_DEVICE_SINGLE_FP_CONFIG);
    return {
        {"platform",
         fmt::format("{}, {}", info.platform,
                     runtime::query_text(cl().GetPlatformInfo, hardware.platform, CL_PLATFORM_VERSION))},
        {"vendor", fmt::format("{} ({:#06x})", info.vendor, hardware.vendor_id)},
        {"version", fmt::format("{}, {}", info.version, text(CL_DEVICE_PROFILE))},
        {"language", text(CL_DEVICE_OPENCL_C_VERSION)},
        {"driver", info.driver_version},
        {"compute units", fmt::format("{} at {} MHz", info.compute_units, hardware.megahertz)},
        {"work-group", fmt::format("{}, at most {}", info.largest_work_group,
                                   fmt::join(info.largest_work_group_sides, "x"))},
        {"memory", size(info.memory_bytes)},
        {"shared with the host",
         hardware.has_fine_svm ? "yes, with fine-grained SVM" : yes_no(info.shares_host_memory)},
        {"largest allocation", size(info.largest_allocation_bytes)},
        {"cache", size(ask(cl_ulong(), CL_DEVICE_GLOBAL_MEM_CACHE_SIZE))},
        {"local memory", size(info.local_memory_bytes) +
                             (ask(cl_uint(), CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL ? "" : ", emulated")},
        {"constant memory", size(ask(cl_ulong(), CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE))},
        {"kernel arguments", fmt::format("{} bytes", hardware.limits.argument_bytes)},
        {"images", ask(cl_bool(), CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE
                       ? "no"
                       : fmt::format("up to {}x{}", ask(std::size_t(), CL_DEVICE_IMAGE2D_MAX_WIDTH),
                                     ask(std::size_t(), CL_DEVICE_IMAGE2D_MAX_HEIGHT))},
        {"arithmetic", fmt::format("f16 {}, f64 {}, i64 {}", yes_no(info.has_extension("cl_khr_fp16")),
                                   yes_no(hardware.limits.has_f64), yes_no(hardware.limits.has_i64))},
        {"f32", fmt::format("denormals {}, fma {}, rounded division {}", yes_no((floats & CL_FP_DENORM) != 0),
                            yes_no((floats & CL_FP_FMA) != 0), yes_no(hardware.rounds_division))},
        {"extensions", fmt::to_string(fmt::join(info.extensions, " "))},
    };
}

}  // namespace cloom
