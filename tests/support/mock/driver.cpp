// A real ICD that passes for other devices, holds its caller to their limits, and gives the work to PoCL.
//
// PoCL's objects are handed out as they are, with their dispatch table replaced by this driver's.
#include "driver.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>
#include <tuple>
#include <utility>

namespace mock {

Device* device_of(const void* handle) {
    const std::scoped_lock lock(state().mutex);
    for (Device& device : state().devices) {
        if (handle == &device) return &device;
    }
    const auto found = state().live.find(handle);
    return found != state().live.end() ? found->second.device : nullptr;
}

void adopt(void* handle, Device* device, std::size_t bytes) {
    if (handle == nullptr) return;
    const std::scoped_lock lock(state().mutex);
    *static_cast<const cl_icd_dispatch**>(handle) = &state().table;
    state().live[handle] = {device, bytes};
    state().bytes += bytes;
}

bool fails(const std::string& name, const Device* device) {
    if (device != nullptr && device->text("crash") == name) {
        static_cast<void>(std::signal(SIGSEGV, SIG_DFL));  // LLVM's handler would return
        static_cast<void>(std::raise(SIGSEGV));
    }
    while (device != nullptr && device->text("hang") == name) pause();
    if (name == "clBuildProgram") {
        if (device != nullptr)
            std::this_thread::sleep_for(std::chrono::milliseconds(device->number("build_ms")));
        ++state().held_builds;
        state().holds_builds.wait(true);
        --state().held_builds;
    }
    const std::scoped_lock lock(state().mutex);
    ++state().calls[name];
    return state().until_failure-- == 0;
}

namespace {

bool is_over(const Device& device, std::size_t more) {
    const std::scoped_lock lock(state().mutex);
    return state().bytes + more > device.number("memory");
}

template <class T>
T real(T argument) {
    if constexpr (std::is_same_v<T, cl_device_id>) return state().pocl_device;
    if constexpr (std::is_same_v<T, const cl_device_id*>) return &state().pocl_device;
    return argument;
}

/// Only kernels may touch imported memory.
template <class T>
bool is_imported(T argument) {
    if constexpr (std::is_same_v<T, cl_mem>) {
        const std::scoped_lock lock(state().mutex);
        return state().live.contains(argument) && !state().live.at(argument).lender.empty();
    }
    return false;
}

template <auto member>
const char* name_of = nullptr;

template <auto member, class Result, class First, class... Rest>
Result CL_API_CALL forward(First first, Rest... rest) {
    Device* const device = device_of(first);
    const std::string name = name_of<member>;
    const auto last = std::get<sizeof...(Rest)>(std::tuple(first, rest...));
    // NVIDIA's driver allocates when a command first uses a buffer.
    const bool is_short = name.starts_with("clEnqueue") && device->number("late") != 0 && is_over(*device, 0);
    const cl_int code = is_short ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES;
    if (fails(name, device) || is_short || (is_imported(rest) || ...)) {
        if constexpr (std::is_pointer_v<Result>) {
            return refuse(last, code);
        } else {
            return code;
        }
    }
    const Result result = (state().pocl->*member)(real(first), real(rest)...);
    if constexpr (std::is_pointer_v<Result> && !std::is_same_v<Result, void*>) adopt(result, device);
    if constexpr (std::is_same_v<decltype(last), cl_event* const>)
        adopt(last != nullptr && result == CL_SUCCESS ? *last : nullptr, device);
    return result;
}

/// A release that reports a failure has still released, as nobody could do anything about it.
template <auto member, class Handle>
cl_int CL_API_CALL release(Handle handle) {
    {
        const std::scoped_lock lock(state().mutex);
        Object& object = state().live.at(handle);
        // The driver frees nothing that a queued kernel may still read.
        if (--object.references == 0) {
            if (object.backing) state().retired.push_back(std::move(object.backing));
            state().bytes -= object.bytes;
            state().live.erase(handle);
        }
    }
    (state().pocl->*member)(handle);
    return fails("clRelease", nullptr) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

template <auto member, class Handle>
cl_int CL_API_CALL retain(Handle handle) {
    const std::scoped_lock lock(state().mutex);
    ++state().live.at(handle).references;
    return (state().pocl->*member)(handle);
}

/// A query whose answer may be PoCL's device.
template <auto member, cl_uint device_query, class Handle>
cl_int CL_API_CALL get_info(Handle handle, cl_uint query, std::size_t size, void* value,
                            std::size_t* needed) {
    const cl_int status = (state().pocl->*member)(handle, query, size, value, needed);
    if (query == device_query && value != nullptr) *static_cast<Device**>(value) = device_of(handle);
    return status;
}

cl_int answer(const std::string& bytes, std::size_t size, void* value, std::size_t* needed) {
    if (bytes.empty() || (value != nullptr && size < bytes.size())) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, bytes.data(), bytes.size());
    if (needed != nullptr) *needed = bytes.size();
    return CL_SUCCESS;
}

cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query, std::size_t size,
                                     void* value, std::size_t* needed) {
    const Device* device = device_of(platform);
    return fails("clGetPlatformInfo", device) ? CL_OUT_OF_HOST_MEMORY
                                              : answer(platform_answer(*device, query), size, value, needed);
}

cl_int CL_API_CALL get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint, cl_device_id* ids,
                                  cl_uint* count) {
    Device* device = device_of(platform);
    if (fails("clGetDeviceIDs", device)) return CL_OUT_OF_HOST_MEMORY;
    const bool found = device->number("devices") > 0 && (device->number("type") & type) != 0;
    if (count != nullptr) *count = found ? 1 : 0;
    if (ids != nullptr && found) *ids = reinterpret_cast<cl_device_id>(device);
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int CL_API_CALL get_device_info(cl_device_id id, cl_device_info query, std::size_t size, void* value,
                                   std::size_t* needed) {
    if (fails("clGetDeviceInfo", device_of(id))) return CL_OUT_OF_HOST_MEMORY;
    const std::string own = device_answer(*device_of(id), query);
    return own.empty() ? state().pocl->clGetDeviceInfo(real(id), query, size, value, needed)
                       : answer(own, size, value, needed);
}

cl_context CL_API_CALL create_context(const cl_context_properties* properties, cl_uint,
                                      const cl_device_id* ids,
                                      void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*), void*,
                                      cl_int* status) {
    if (fails("clCreateContext", device_of(*ids))) return refuse(status, CL_OUT_OF_HOST_MEMORY);
    std::vector<cl_context_properties> asked;
    for (; properties != nullptr && *properties != 0; properties += 2)
        asked.insert(asked.end(), properties, properties + 2);
    if (std::ranges::count(asked, CL_GL_CONTEXT_KHR) != 0 &&
        (!device_of(*ids)->has("cl_khr_gl_sharing") || std::ranges::count(asked, CL_EGL_DISPLAY_KHR) == 0))
        return refuse(status, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    if (!may_share_surfaces(asked, *device_of(*ids))) return refuse(status, CL_INVALID_PROPERTY);
    cl_context context = state().pocl->clCreateContext(nullptr, 1, real(ids), nullptr, nullptr, status);
    adopt(context, device_of(*ids));
    const std::scoped_lock lock(state().mutex);
    state().live.at(context).properties = asked;
    return context;
}

cl_int CL_API_CALL get_context_info(cl_context context, cl_context_info query, std::size_t size, void* value,
                                    std::size_t* needed) {
    if (query != CL_CONTEXT_PROPERTIES)
        return get_info<&cl_icd_dispatch::clGetContextInfo, CL_CONTEXT_DEVICES>(context, query, size, value,
                                                                                needed);
    const std::scoped_lock lock(state().mutex);
    std::vector<cl_context_properties> asked = state().live.at(context).properties;
    asked.push_back(0);
    return answer({reinterpret_cast<const char*>(asked.data()), asked.size() * sizeof asked[0]}, size, value,
                  needed);
}

/// A type that the device lacks does not compile.
cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char** texts,
                                      const std::size_t* lengths, cl_int* status) {
    const Device& device = *device_of(context);
    std::string source = device.has("cl_khr_fp64") ? "" : "#undef cl_khr_fp64\n#define double lacks_f64\n";
    if (device.text("profile") != "FULL_PROFILE")
        source +=
            "#define __EMBEDDED_PROFILE__ 1\n#undef cles_khr_int64\n#define long lacks_i64\n#define ulong "
            "lacks_i64\n";
    if (!source.empty()) source += "#line 1\n";
    for (cl_uint i = 0; i < count; ++i)
        source.append(texts[i], lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(texts[i]));
    const char* whole = source.c_str();
    return forward<&cl_icd_dispatch::clCreateProgramWithSource, cl_program>(context, 1, &whole, nullptr,
                                                                            status);
}

cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id* ids,
                                 const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                                 void* data) {
    if (options != nullptr && std::strstr(options, "correctly-rounded") != nullptr &&
        (device_of(program)->number("floats") & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0)
        return CL_INVALID_BUILD_OPTIONS;
    return forward<&cl_icd_dispatch::clBuildProgram, cl_int>(program, count, ids, options, notify, data);
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (size == sizeof(cl_mem) && value != nullptr) {
        const std::scoped_lock lock(state().mutex);
        std::memcpy(static_cast<void*>(&state().live.at(kernel).arguments[index]), value, size);
    }
    return forward<&cl_icd_dispatch::clSetKernelArg, cl_int>(kernel, index, size, value);
}

bool uses_what_is_not_acquired(cl_kernel kernel) {
    const std::scoped_lock lock(state().mutex);
    return std::ranges::any_of(state().live.at(kernel).arguments, [](const auto& argument) {
        const auto found = state().live.find(argument.second);
        return found != state().live.end() && !found->second.lender.empty() &&
               found->second.lender != "none" && !found->second.is_acquired;
    });
}

cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                                 cl_int* status) {
    if ((flags & CL_MEM_EXT_HOST_PTR_QCOM) != 0)
        return import_for_qualcomm(context, flags, size, host, status);
    Device* device = device_of(context);
    if (size > device->number("allocation")) return refuse(status, CL_INVALID_BUFFER_SIZE);
    if (fails("clCreateBuffer", device) || (device->number("late") == 0 && is_over(*device, size)))
        return refuse(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_mem buffer = state().pocl->clCreateBuffer(context, flags, size, host, status);
    adopt(buffer, device, size);
    return buffer;
}

cl_int CL_API_CALL get_group_info(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info query,
                                  std::size_t size, void* value, std::size_t* needed) {
    const cl_int status =
        forward<&cl_icd_dispatch::clGetKernelWorkGroupInfo, cl_int>(kernel, id, query, size, value, needed);
    if (status != CL_SUCCESS || query != CL_KERNEL_WORK_GROUP_SIZE) return status;
    const std::size_t largest = device_of(id)->kernel_group();
    return answer({reinterpret_cast<const char*>(&largest), sizeof largest}, size, value, needed);
}

cl_int CL_API_CALL enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                  const std::size_t* offset, const std::size_t* range,
                                  const std::size_t* group, cl_uint waits, const cl_event* wait_list,
                                  cl_event* event) {
    const Device& device = *device_of(queue);
    std::size_t items = 1;
    for (cl_uint axis = 0; group != nullptr && axis < axes; ++axis) {
        items *= group[axis];
        if (group[axis] > device.number("side")) return CL_INVALID_WORK_ITEM_SIZE;
        if (items > device.kernel_group() || range[axis] % group[axis] != 0)
            return CL_INVALID_WORK_GROUP_SIZE;
    }
    cl_ulong local = 0;
    state().pocl->clGetKernelWorkGroupInfo(kernel, state().pocl_device, CL_KERNEL_LOCAL_MEM_SIZE,
                                           sizeof(cl_ulong), &local, nullptr);
    if (local + device.number("reserved") > device.number("local")) return CL_OUT_OF_RESOURCES;
    if (uses_what_is_not_acquired(kernel)) return CL_INVALID_OPERATION;
    return forward<&cl_icd_dispatch::clEnqueueNDRangeKernel, cl_int>(queue, kernel, axes, offset, range,
                                                                     group, waits, wait_list, event);
}

cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event* events) {
    return fails("clWaitForEvents", nullptr) ? CL_OUT_OF_RESOURCES
                                             : state().pocl->clWaitForEvents(count, events);
}

void fill(cl_icd_dispatch& table) {
#define FORWARD(function) \
    (name_of<&cl_icd_dispatch::function> = #function, table.function = forward<&cl_icd_dispatch::function>)
#define RELEASE(function) (table.function = release<&cl_icd_dispatch::function>)
    FORWARD(clBuildProgram);
    FORWARD(clCreateCommandQueue);
    FORWARD(clCreateImage);
    FORWARD(clCreateKernel);
    FORWARD(clCreateProgramWithBinary);
    FORWARD(clCreateProgramWithSource);
    FORWARD(clEnqueueBarrierWithWaitList);
    FORWARD(clEnqueueCopyBufferRect);
    FORWARD(clEnqueueCopyBufferToImage);
    FORWARD(clEnqueueCopyImageToBuffer);
    FORWARD(clEnqueueFillBuffer);
    FORWARD(clEnqueueMapBuffer);
    FORWARD(clEnqueueMarkerWithWaitList);
    FORWARD(clEnqueueNDRangeKernel);
    FORWARD(clEnqueueReadBuffer);
    FORWARD(clEnqueueReadBufferRect);
    FORWARD(clEnqueueUnmapMemObject);
    FORWARD(clEnqueueWriteBuffer);
    FORWARD(clEnqueueWriteBufferRect);
    FORWARD(clEnqueueCopyBuffer);
    FORWARD(clEnqueueReadImage);
    FORWARD(clEnqueueWriteImage);
    FORWARD(clGetMemObjectInfo);
    FORWARD(clGetSupportedImageFormats);
    FORWARD(clSetEventCallback);
    FORWARD(clFinish);
    FORWARD(clFlush);
    FORWARD(clGetEventProfilingInfo);
    FORWARD(clGetKernelArgInfo);
    FORWARD(clGetKernelInfo);
    FORWARD(clGetKernelWorkGroupInfo);
    FORWARD(clGetProgramBuildInfo);
    FORWARD(clGetProgramInfo);
    FORWARD(clSetKernelArg);
    RELEASE(clReleaseCommandQueue);
    RELEASE(clReleaseContext);
    RELEASE(clReleaseEvent);
    RELEASE(clReleaseKernel);
    RELEASE(clReleaseMemObject);
    RELEASE(clReleaseProgram);
    table.clRetainCommandQueue = retain<&cl_icd_dispatch::clRetainCommandQueue>;
    table.clRetainContext = retain<&cl_icd_dispatch::clRetainContext>;
    table.clRetainMemObject = retain<&cl_icd_dispatch::clRetainMemObject>;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    table.clGetCommandQueueInfo = get_info<&cl_icd_dispatch::clGetCommandQueueInfo, CL_QUEUE_DEVICE>;
    table.clGetContextInfo = get_context_info;
    table.clBuildProgram = build_program;
    table.clCreateProgramWithSource = create_program;
    table.clSetKernelArg = set_argument;
    table.clCreateBuffer = create_buffer;
    table.clCreateContext = create_context;
    table.clEnqueueNDRangeKernel = enqueue_kernel;
    table.clGetDeviceIDs = get_device_ids;
    table.clGetDeviceInfo = get_device_info;
    table.clGetKernelWorkGroupInfo = get_group_info;
    table.clGetPlatformInfo = get_platform_info;
    table.clWaitForEvents = wait_for_events;
    add_imports(table);
}

cl_int CL_API_CALL get_platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) {
    std::vector<Device>& devices = state().devices;
    for (std::size_t i = 0; ids != nullptr && i < std::min<std::size_t>(room, devices.size()); ++i)
        ids[i] = reinterpret_cast<cl_platform_id>(&devices[i]);
    if (count != nullptr) *count = static_cast<cl_uint>(devices.size());
    return CL_SUCCESS;
}

}  // namespace

State& state() {
    static State* const made = [] {
        auto* fresh = new State();
        const auto find = reinterpret_cast<void* (*)(const char*)>(
            dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress"));
        cl_platform_id platform = nullptr;
        reinterpret_cast<decltype(&clGetPlatformIDs)>(find("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
        fresh->pocl = *reinterpret_cast<const cl_icd_dispatch**>(platform);
        fresh->pocl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &fresh->pocl_device, nullptr);
        fill(fresh->table);
        for (Device& device : fresh->devices) device.dispatch = &fresh->table;
        return fresh;
    }();
    return *made;
}

}  // namespace mock

extern "C" {

void* clGetExtensionFunctionAddress(const char* func_name) {
    if (std::strcmp(func_name, "clGetPlatformInfo") == 0)
        return reinterpret_cast<void*>(mock::get_platform_info);
    return std::strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0
               ? reinterpret_cast<void*>(mock::get_platform_ids)
               : nullptr;
}

/// Lets so many calls through, and fails the next. Gives how many were still to go; under 0 if the last one
/// failed.
long mock_fail_after(long calls) {
    return std::exchange(mock::state().until_failure, calls);
}

/// Makes builds wait, or lets them go on. Gives how many are waiting.
long mock_hold_builds(int holds) {
    const long held = mock::state().held_builds;
    mock::state().holds_builds = holds != 0;
    mock::state().holds_builds.notify_all();
    return held;
}

long mock_calls(const char* name) {
    const std::scoped_lock lock(mock::state().mutex);
    return mock::state().calls[name];
}

long mock_live_objects() {
    return static_cast<long>(mock::state().live.size());
}

long mock_acquired_objects() {
    return std::ranges::count_if(mock::state().live,
                                 [](const auto& each) { return each.second.is_acquired; });
}

long mock_live_bytes() {
    return static_cast<long>(mock::state().bytes);
}
}
