#include "backend/opencl/devices/discovery.hpp"

#include "backend/opencl/conventions.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <tuple>

namespace cloom::runtime {
namespace {

template <class T>
T ask(cl_device_id device, cl_device_info what) {
    return query<T>(cl().GetDeviceInfo, device, what);
}

std::string ask_text(cl_device_id device, cl_device_info what) {
    return query_text(cl().GetDeviceInfo, device, what);
}

/// AMD's drivers give the chip's name, such as "Capeverde", and keep the one on the box apart. Older
/// Adrenos give their model in their version alone.
std::string read_name(cl_device_id device, const std::vector<std::string>& extensions) {
    constexpr cl_device_info board_name = 0x4038;
    std::string name = ask_text(device, CL_DEVICE_NAME);
    if (constexpr std::string_view adreno = "Adreno(TM)"; name.ends_with(adreno)) {
        const std::string version = ask_text(device, CL_DEVICE_VERSION);
        const std::size_t at = version.find(adreno);
        return at == std::string::npos ? name : name + version.substr(at + adreno.size());
    }
    std::size_t size = 0;
    if (std::ranges::count(extensions, "cl_amd_device_attribute_query") == 0 ||
        cl().GetDeviceInfo(device, board_name, 0, nullptr, &size) != CL_SUCCESS || size <= 1)
        return name;
    return fmt::format("{} ({})", ask_text(device, board_name), name);
}

bool has_fine_svm(cl_device_id device, const DeviceInfo& info) {
    constexpr cl_device_info svm_capabilities = 0x1053;
    constexpr cl_bitfield fine_grain_buffer = 2;
    return info.shares_host_memory && !info.version.starts_with("OpenCL 1.") && cl().svm_alloc != nullptr &&
           !debug_switch("no_svm") && (ask<cl_bitfield>(device, svm_capabilities) & fine_grain_buffer) != 0;
}

DeviceInfo read_info(cl_platform_id platform, cl_device_id device) {
    const auto type = ask<cl_device_type>(device, CL_DEVICE_TYPE);
    std::vector<std::size_t> sides(ask<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
    check(cl().GetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides.size() * sizeof(std::size_t),
                             sides.data(), nullptr),
          "answer a query");
    std::vector<std::string> extensions = split(ask_text(device, CL_DEVICE_EXTENSIONS), ' ');
    if (debug_switch("no_f64")) std::erase(extensions, "cl_khr_fp64");
    return {.name = read_name(device, extensions),
            .platform = query_text(cl().GetPlatformInfo, platform, CL_PLATFORM_NAME),
            .vendor = ask_text(device, CL_DEVICE_VENDOR),
            .type = (type & CL_DEVICE_TYPE_CPU) != 0   ? "cpu"
                    : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu"
                                                       : "accelerator",
            .version = ask_text(device, CL_DEVICE_VERSION),
            .driver_version = ask_text(device, CL_DRIVER_VERSION),
            .compute_units = static_cast<int>(ask<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)),
            .memory_bytes = ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
            .shares_host_memory = ask<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE,
            .largest_allocation_bytes = ask<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .local_memory_bytes = ask<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
            .largest_work_group = ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
            .largest_work_group_sides = sides,
            .extensions = extensions};
}

DeviceLimits read_limits(cl_device_id device, const DeviceInfo& info) {
    constexpr cl_device_info compute_capability_major = 0x4000;
    return {
        .is_cpu = info.type == "cpu" && !quirks_of(info).cuts_loops_short,
        .compute_units = std::max(info.compute_units, 1),
        .work_group_size = std::min(info.largest_work_group, info.largest_work_group_sides.at(0)),
        .vector_bytes = info.type == "cpu" ? 4 * ask<int>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) : 16,
        .argument_bytes = ask<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE),
        .local_memory_bytes = info.local_memory_bytes,
        .largest_allocation = info.largest_allocation_bytes,
        .has_f64 = info.has_extension("cl_khr_fp64"),
        .has_i64 =
            ask_text(device, CL_DEVICE_PROFILE) == "FULL_PROFILE" || info.has_extension("cles_khr_int64"),
        .nvidia_generation = info.has_extension("cl_nv_device_attribute_query")
                                 ? ask<int>(device, compute_capability_major)
                                 : 0,
        .keeps_programs_small = quirks_of(info).fails_on_large_programs,
        .outlines_kernels = quirks_of(info).builds_slowly};
}

std::optional<Skipped> obstacle(cl_device_id device, const DeviceInfo& info) {
    if (info.version.starts_with("OpenCL 1.0") || info.version.starts_with("OpenCL 1.1"))
        return {{fmt::format("{} has {}, and cloom needs 1.2", info.name, info.version),
                 "install a newer driver; with Mesa, use rusticl in place of Clover"}};
    if (ask<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE)
        return {{info.name + " is not available",
                 "stop any program that holds it alone, or restart the machine"}};
    if (ask<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE)
        return {{info.name + " has no compiler", "install the driver's compiler package"}};
    if (ask<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE)
        return {{info.name + " is big-endian", "use another device"}};
    return std::nullopt;
}

Hardware hardware_from(cl_platform_id platform, cl_device_id device, const DeviceInfo& info) {
    return {platform,
            device,
            info,
            read_limits(device, info),
            ask<cl_uint>(device, CL_DEVICE_VENDOR_ID),
            ask<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY),
            (ask<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) &
             CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
            has_fine_svm(device, info),
            quirks_of(info)};
}

void examine(cl_platform_id platform, cl_device_id device, Survey& found) {
    const DeviceInfo info = read_info(platform, device);
    if (const auto skipped = obstacle(device, info)) return found.skipped.push_back(*skipped);
    found.usable.push_back(hardware_from(platform, device, info));
}

/// Compute units mean something else to each vendor, so they only decide among equals.
auto rank(const Hardware& found) {
    return std::tuple(found.info.type == "gpu", found.info.type != "cpu", !found.info.shares_host_memory,
                      std::int64_t{found.info.compute_units} * found.megahertz);
}

template <class Id, class List>
std::vector<Id> list_ids(const List& list) {
    cl_uint count = 0;
    const cl_int status = list(0, nullptr, &count);
    constexpr cl_int no_platform = -1001;
    if (status == no_platform || status == CL_DEVICE_NOT_FOUND) return {};
    check(status, "list what there is");
    std::vector<Id> ids(count);
    if (count > 0) check(list(count, ids.data(), nullptr), "list what there is");
    return ids;
}

}  // namespace

Hardware hardware_of(cl_device_id device) {
    watch_process();
    auto* const platform = ask<cl_platform_id>(device, CL_DEVICE_PLATFORM);
    const DeviceInfo info = read_info(platform, device);
    if (const auto skipped = obstacle(device, info)) fail("{}; {}", skipped->reason, skipped->cure);
    return hardware_from(platform, device, info);
}

Survey survey() {
    Survey found;
    const auto attempt = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (const Error& error) {
            found.skipped.push_back({error.what(), "reinstall or update the driver"});
        }
    };
    const auto platforms = list_ids<cl_platform_id>(cl().GetPlatformIDs);
    watch_process();
    for (cl_platform_id platform : platforms) {
        attempt([&] {
            const std::string name = query_text(cl().GetPlatformInfo, platform, CL_PLATFORM_NAME);
            found.platforms.push_back(name);
            const auto ids = list_ids<cl_device_id>(
                [&](auto... rest) { return cl().GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); });
            if (ids.empty())
                found.skipped.push_back(
                    {fmt::format("the platform '{}' has no devices", name),
                     name == "rusticl"
                         ? "set RUSTICL_ENABLE to your GPU's Mesa driver: radeonsi, iris, nouveau or panfrost"
                         : "none is needed if its hardware is not in this machine; else check the kernel "
                           "driver, and access to /dev/dri"});
            for (cl_device_id device : ids) attempt([&] { examine(platform, device, found); });
        });
    }
    std::ranges::stable_sort(found.usable, std::greater(), rank);
    return found;
}

std::vector<Hardware> discover() {
    Survey found = survey();
    if (!found.usable.empty()) return std::move(found.usable);
    std::vector<std::string> reasons;
    for (const Skipped& skipped : found.skipped) reasons.push_back(skipped.reason);
    if (reasons.empty()) reasons.emplace_back("the OpenCL library knows no driver");
    fail("no OpenCL device: {}; {}; 'cloom doctor' says more", fmt::join(reasons, "; "),
         conventions().driver_cure);
}

}  // namespace cloom::runtime
