#pragma once

#include "devices.hpp"
#include "phone.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <span>

namespace mock {

struct Object {
    Device* device = nullptr;
    std::size_t bytes = 0;
    int references = 1;
    /// A context's.
    std::vector<cl_context_properties> properties = {};
    /// A kernel's.
    std::map<cl_uint, const void*> arguments = {};
    /// For imported memory: the calls that must acquire it, "GL", "EGL" or "External"; else "none".
    std::string lender = {};
    bool is_acquired = false;
    /// For a plane of a surface, which may have only one object: its pixels.
    const void* plane = nullptr;
    /// PoCL has no images of two channels. Such a texture is copied to and from `backing`, which has four.
    const Texture* pairs = nullptr;
    std::shared_ptr<void> backing = {};
};

struct State {
    std::recursive_mutex mutex;
    cl_icd_dispatch table{};
    const cl_icd_dispatch* pocl = nullptr;
    cl_device_id pocl_device = nullptr;
    std::vector<Device> devices = requested_devices();
    std::map<const void*, Object> live;
    std::map<std::string, long> calls;
    long until_failure = -1;
    /// While it is set, builds wait.
    std::atomic<bool> holds_builds = false;
    std::atomic<long> held_builds = 0;
    cl_ulong bytes = 0;
    std::vector<std::shared_ptr<void>> retired;
};

State& state();

template <class Last>
std::nullptr_t refuse(Last status, cl_int code) {
    if (status != nullptr) *status = code;
    return nullptr;
}

Device* device_of(const void* handle);
/// Counts a call, and says whether it is the one to fail.
bool fails(const std::string& name, const Device* device);
/// Makes one of PoCL's objects this driver's.
void adopt(void* handle, Device* device, std::size_t bytes = 0);

// The extensions that import memory.
void add_imports(cl_icd_dispatch& table);
/// The function of a video API's extension, or null.
void* find_surface_function(const std::string& name);
bool may_share_surfaces(const std::vector<cl_context_properties>& properties, const Device& device);
cl_mem image_on(cl_context context, const Texture& texture, cl_mem_flags flags, const char* lender,
                cl_int* status);
cl_int hand_over(cl_command_queue queue, const char* lender, bool acquires, std::span<const cl_mem> objects);
cl_mem import_for_qualcomm(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                           cl_int* status);

}  // namespace mock
