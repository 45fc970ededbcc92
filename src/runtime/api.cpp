#include "runtime/api.hpp"

#include "base/environment.hpp"
#include "base/fail.hpp"

#include <dlfcn.h>

#include <map>

namespace cloom::runtime {
namespace {

Api open_library() {
    const std::string_view chosen = environment("CLOOM_OPENCL_LIBRARY");
    const std::string name(chosen.empty() ? "libOpenCL.so.1" : chosen);
    void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        fail(
            "no OpenCL device: cannot open the OpenCL library ({}); install a loader and a driver, on Debian "
            "or Ubuntu with 'apt install ocl-icd-libopencl1 pocl-opencl-icd'",
            dlerror());
    }
    Api api;
    const auto resolve = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        if (function == nullptr)
            fail("no OpenCL device: {} lacks {}, so it is older than OpenCL 1.2", name, symbol);
    };
#define CLOOM_RESOLVE(name) resolve(api.name, "cl" #name);
    CLOOM_OPENCL_FUNCTIONS(CLOOM_RESOLVE)
#undef CLOOM_RESOLVE
    api.svm_alloc = reinterpret_cast<decltype(api.svm_alloc)>(dlsym(library, "clSVMAlloc"));
    api.svm_free = reinterpret_cast<decltype(api.svm_free)>(dlsym(library, "clSVMFree"));
    return api;
}

}  // namespace

const Api& cl() {
    check_process();
    static const Api api = open_library();
    return api;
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
