#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "backend/opencl/process.hpp"

#include <functional>
#include <memory>
#include <string>
#include <type_traits>

namespace cloom::runtime {

#define CLOOM_OPENCL_FUNCTIONS(X)             \
    X(BuildProgram)                           \
    X(CreateBuffer)                           \
    X(CreateCommandQueue)                     \
    X(CreateContext)                          \
    X(CreateImage)                            \
    X(CreateKernel)                           \
    X(CreateProgramWithBinary)                \
    X(CreateProgramWithSource)                \
    X(EnqueueBarrierWithWaitList)             \
    X(EnqueueCopyBufferRect)                  \
    X(EnqueueCopyBufferToImage)               \
    X(EnqueueCopyImageToBuffer)               \
    X(EnqueueFillBuffer)                      \
    X(EnqueueMapBuffer)                       \
    X(EnqueueMarkerWithWaitList)              \
    X(EnqueueNativeKernel)                    \
    X(EnqueueNDRangeKernel)                   \
    X(EnqueueReadBuffer)                      \
    X(EnqueueReadBufferRect)                  \
    X(EnqueueUnmapMemObject)                  \
    X(EnqueueWriteBuffer)                     \
    X(EnqueueWriteBufferRect)                 \
    X(Finish)                                 \
    X(Flush)                                  \
    X(GetCommandQueueInfo)                    \
    X(GetContextInfo)                         \
    X(GetDeviceIDs)                           \
    X(GetDeviceInfo)                          \
    X(GetEventProfilingInfo)                  \
    X(GetExtensionFunctionAddressForPlatform) \
    X(GetImageInfo)                           \
    X(GetKernelArgInfo)                       \
    X(GetKernelInfo)                          \
    X(GetKernelWorkGroupInfo)                 \
    X(GetMemObjectInfo)                       \
    X(GetPlatformIDs)                         \
    X(GetPlatformInfo)                        \
    X(GetProgramBuildInfo)                    \
    X(GetProgramInfo)                         \
    X(ReleaseCommandQueue)                    \
    X(ReleaseContext)                         \
    X(ReleaseEvent)                           \
    X(ReleaseKernel)                          \
    X(ReleaseMemObject)                       \
    X(ReleaseProgram)                         \
    X(RetainCommandQueue)                     \
    X(RetainContext)                          \
    X(RetainMemObject)                        \
    X(SetKernelArg)                           \
    X(WaitForEvents)

/// The entry points of the system's OpenCL library.
struct Api {
#define CLOOM_DECLARE(name) decltype(&cl##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    CLOOM_OPENCL_FUNCTIONS(CLOOM_DECLARE)
#undef CLOOM_DECLARE
    /// From OpenCL 2.0, so they may be null.
    void*(CL_API_CALL* svm_alloc)(cl_context, cl_bitfield, std::size_t, cl_uint) = nullptr;
    void(CL_API_CALL* svm_free)(cl_context, void*) = nullptr;
    /// Any other function of the library, or null.
    std::function<void*(const char*)> find;
};

/// Opens the library on first use. Throws, with the cure, if there is none.
const Api& cl();

/// A function of an extension, or of a version after 1.2; null if the driver has none.
void* entry_point(cl_platform_id platform, const char* name);

/// Such as "CL_OUT_OF_RESOURCES".
std::string status_name(cl_int status);

/// Throws unless the call succeeded. `action` completes "OpenCL failed to ...".
void check(cl_int status, std::string_view action);

struct Release {
    template <class Handle>
    void operator()(Handle handle) const {
        if (driver_is_alive()) release(handle);
    }

private:
    static void release(cl_context handle) { cl().ReleaseContext(handle); }
    static void release(cl_command_queue handle) { cl().ReleaseCommandQueue(handle); }
    static void release(cl_mem handle) { cl().ReleaseMemObject(handle); }
    static void release(cl_program handle) { cl().ReleaseProgram(handle); }
    static void release(cl_kernel handle) { cl().ReleaseKernel(handle); }
    static void release(cl_event handle) { cl().ReleaseEvent(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function that returns a new object, and reports through its last argument.
template <class Function, class... Args>
auto create(std::string_view action, Function function, Args... args) {
    cl_int status = CL_SUCCESS;
    auto* const handle = function(args..., &status);
    check(status, action);
    return Owned<decltype(function(args..., &status))>(handle);
}

/// Calls one of the clGet...Info functions for a value of fixed size.
template <class T, class Function, class... Args>
T query(Function function, Args... args) {
    T value{};
    check(function(args..., sizeof(T), static_cast<void*>(&value), nullptr), "answer a query");
    return value;
}

/// The same for text, without the blanks that some drivers put around it.
template <class Function, class... Args>
std::string query_text(Function function, Args... args) {
    std::size_t size = 0;
    check(function(args..., 0, nullptr, &size), "answer a query");
    std::string text(size + 1, '\0');
    check(function(args..., size, text.data(), nullptr), "answer a query");
    text.resize(text.find('\0'));
    text.erase(text.find_last_not_of(" \n") + 1);
    return text.erase(0, text.find_first_not_of(" \n"));
}

}  // namespace cloom::runtime
