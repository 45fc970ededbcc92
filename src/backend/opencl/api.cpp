#include "backend/opencl/api.hpp"

#include "backend/opencl/conventions.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/shared_library.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

namespace cloom::runtime {
namespace {

Api open_library(const std::string& name) {
    const SharedLibrary library(name);
    Api api;
    api.find = [library](const char* symbol) { return library.find(symbol); };
    // A Pixel's library must be switched on, and then hands out the entry points itself.
    if (const auto enable = library.find<void (*)()>("enableOpenCL")) {
        enable();
        if (const auto load = library.find<void* (*)(const char*)>("loadOpenCLPointer")) api.find = load;
    }
    const auto resolve = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(api.find(symbol));
        return function != nullptr;
    };
#define CLOOM_RESOLVE(function)                 \
    if (!resolve(api.function, "cl" #function)) \
        fail("{} lacks cl" #function ", so it is older than OpenCL 1.2", name);
    CLOOM_OPENCL_FUNCTIONS(CLOOM_RESOLVE)
#undef CLOOM_RESOLVE
    resolve(api.svm_alloc, "clSVMAlloc");
    resolve(api.svm_free, "clSVMFree");
    return api;
}

bool has_a_device(const Api& api) {
    std::array<cl_platform_id, 32> platforms{};
    api.GetPlatformIDs(platforms.size(), platforms.data(), nullptr);
    return std::ranges::any_of(platforms, [&](cl_platform_id platform) {
        cl_uint count = 0;
        return platform != nullptr &&
               api.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS && count > 0;
    });
}

Api open_first_library() {
    const std::string chosen(environment("CLOOM_OPENCL_LIBRARY"));
    std::vector<std::string> names = chosen.empty() ? conventions().libraries : std::vector{chosen}, reasons;
    std::error_code ignored;
    const bool has_spare = chosen.empty() && std::filesystem::exists(conventions().spare_driver, ignored);
    if (has_spare) names.push_back(conventions().spare_driver.string());
    for (const std::string& name : names) {
        try {
            if (Api api = open_library(name); !has_spare || &name == &names.back() || has_a_device(api))
                return api;
        } catch (const Error& error) {
            reasons.emplace_back(error.what());
        }
    }
    fail("no OpenCL device: cannot open the OpenCL library ({}); {}", fmt::join(reasons, "; "),
         chosen.empty() ? conventions().library_cure : "correct CLOOM_OPENCL_LIBRARY, or unset it");
}

}  // namespace

const Api& cl() {
    check_process();
    // Never destroyed, since a global image may outlive any other static object.
    static const Api* const api = std::make_unique<Api>(open_first_library()).release();
    return *api;
}

void* entry_point(cl_platform_id platform, const char* name) {
    void* const found = cl().find(name);
    return found != nullptr ? found : cl().GetExtensionFunctionAddressForPlatform(platform, name);
}

std::string status_name(cl_int status) {
#define CLOOM_NAMED(code) {code, #code}
    static const std::map<cl_int, std::string_view> names{
        CLOOM_NAMED(CL_DEVICE_NOT_FOUND),
        CLOOM_NAMED(CL_DEVICE_NOT_AVAILABLE),
        CLOOM_NAMED(CL_COMPILER_NOT_AVAILABLE),
        CLOOM_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        CLOOM_NAMED(CL_OUT_OF_RESOURCES),
        CLOOM_NAMED(CL_OUT_OF_HOST_MEMORY),
        CLOOM_NAMED(CL_BUILD_PROGRAM_FAILURE),
        CLOOM_NAMED(CL_MAP_FAILURE),
        CLOOM_NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        CLOOM_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
        CLOOM_NAMED(CL_INVALID_IMAGE_SIZE),
        CLOOM_NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
        CLOOM_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        CLOOM_NAMED(CL_INVALID_VALUE),
        CLOOM_NAMED(CL_INVALID_PLATFORM),
        CLOOM_NAMED(CL_INVALID_DEVICE),
        CLOOM_NAMED(CL_INVALID_CONTEXT),
        CLOOM_NAMED(CL_INVALID_COMMAND_QUEUE),
        CLOOM_NAMED(CL_INVALID_MEM_OBJECT),
        CLOOM_NAMED(CL_INVALID_BINARY),
        CLOOM_NAMED(CL_INVALID_BUILD_OPTIONS),
        CLOOM_NAMED(CL_INVALID_KERNEL_NAME),
        CLOOM_NAMED(CL_INVALID_ARG_VALUE),
        CLOOM_NAMED(CL_INVALID_ARG_SIZE),
        CLOOM_NAMED(CL_INVALID_KERNEL_ARGS),
        CLOOM_NAMED(CL_INVALID_WORK_GROUP_SIZE),
        CLOOM_NAMED(CL_INVALID_WORK_ITEM_SIZE),
        CLOOM_NAMED(CL_INVALID_OPERATION),
        CLOOM_NAMED(CL_INVALID_BUFFER_SIZE),
        CLOOM_NAMED(CL_INVALID_GLOBAL_WORK_SIZE)};
#undef CLOOM_NAMED
    const auto found = names.find(status);
    return found != names.end() ? std::string(found->second) : fmt::format("error {}", status);
}

void check(cl_int status, std::string_view action) {
    if (status != CL_SUCCESS) fail("OpenCL failed to {}: {}", action, status_name(status));
}

}  // namespace cloom::runtime
