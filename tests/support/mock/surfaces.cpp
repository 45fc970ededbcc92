// The extensions that share the surfaces of Direct3D and VA-API. Each refuses what its specification does.
#include "driver.hpp"

#include <algorithm>

namespace mock {
namespace {

struct VideoExtension {
    const char *name, *create, *objects;
    cl_context_properties property;
    cl_int invalid_surface;
};

constexpr std::array<VideoExtension, 6> extensions{{
    {"cl_khr_d3d11_sharing", "D3D11Texture2DKHR", "D3D11ObjectsKHR", 0x401D, -1007},
    {"cl_nv_d3d11_sharing", "D3D11Texture2DNV", "D3D11ObjectsNV", 0x401D, -1007},
    {"cl_khr_d3d10_sharing", "D3D10Texture2DKHR", "D3D10ObjectsKHR", 0x4014, -1003},
    {"cl_nv_d3d10_sharing", "D3D10Texture2DNV", "D3D10ObjectsNV", 0x4014, -1003},
    {"cl_khr_dx9_media_sharing", "DX9MediaSurfaceKHR", "DX9MediaSurfacesKHR", 0x2026, -1011},
    {"cl_intel_va_api_media_sharing", "VA_APIMediaSurfaceINTEL", "VA_APIMediaSurfacesINTEL", 0x4097, -1099},
}};
constexpr int dx9 = 4, va_api = 5;

/// `find` gives the index of the surface on the context's own device.
template <class Find>
cl_mem image_on_plane(const VideoExtension& extension, cl_context context, cl_mem_flags flags, unsigned plane,
                      cl_int* status, const Find& find) {
    if (fails("clCreateFromSurface", nullptr)) return refuse(status, CL_OUT_OF_HOST_MEMORY);
    const std::scoped_lock lock(state().mutex);
    const auto& properties = state().live.at(context).properties;
    const auto named = std::ranges::find(properties, extension.property);
    if (named == properties.end() || !device_of(context)->has(extension.name))
        return refuse(status, CL_INVALID_CONTEXT);
    const auto& surfaces =
        reinterpret_cast<VideoDevice*>(named[1])->surfaces;  // NOLINT(performance-no-int-to-ptr)
    const std::size_t index = find(surfaces);
    if (index >= surfaces.size()) return refuse(status, extension.invalid_surface);
    if (plane >= surfaces[index].size() ||
        (flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY && flags != CL_MEM_READ_WRITE))
        return refuse(status, CL_INVALID_VALUE);
    const Texture& texture = surfaces[index][plane];
    if (std::ranges::any_of(state().live,
                            [&](const auto& each) { return each.second.plane == texture.pixels; }))
        return refuse(status, extension.invalid_surface);
    cl_mem image = image_on(context, texture, flags, extension.name, status);
    if (image != nullptr) state().live.at(image).plane = texture.pixels;
    return image;
}

template <int which>
cl_mem CL_API_CALL from_texture(cl_context context, cl_mem_flags flags, void* resource, unsigned subresource,
                                cl_int* status) {
    return image_on_plane(extensions[which], context, flags, subresource, status, [&](const auto& surfaces) {
        return static_cast<std::size_t>(
            std::ranges::find(surfaces, resource, [](const auto& each) -> const void* { return &each; }) -
            surfaces.begin());
    });
}

cl_mem CL_API_CALL from_dx9(cl_context context, cl_mem_flags flags, cl_uint adapter, void** facts,
                            unsigned plane, cl_int* status) {
    return adapter == 0x2021 ? from_texture<dx9>(context, flags, facts[0], plane, status)
                             : refuse(status, CL_INVALID_OPERATION);
}

cl_mem CL_API_CALL from_va_api(cl_context context, cl_mem_flags flags, const unsigned* id, unsigned plane,
                               cl_int* status) {
    return image_on_plane(extensions[va_api], context, flags, plane, status,
                          [&](const auto&) { return *id; });
}

template <int which, bool acquires>
cl_int CL_API_CALL hand_over_surfaces(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint,
                                      const cl_event*, cl_event*) {
    return hand_over(queue, extensions[which].name, acquires, {objects, count});
}

template <int which>
void* function_of(const std::string& name) {
    const VideoExtension& extension = extensions[which];
    if (name == std::string("clCreateFrom") + extension.create)
        return which == dx9      ? reinterpret_cast<void*>(from_dx9)
               : which == va_api ? reinterpret_cast<void*>(from_va_api)
                                 : reinterpret_cast<void*>(from_texture<which>);
    if (name == std::string("clEnqueueAcquire") + extension.objects)
        return reinterpret_cast<void*>(hand_over_surfaces<which, true>);
    if (name == std::string("clEnqueueRelease") + extension.objects)
        return reinterpret_cast<void*>(hand_over_surfaces<which, false>);
    if constexpr (which > 0) return function_of<which - 1>(name);
    return nullptr;
}

}  // namespace

void* find_surface_function(const std::string& name) {
    return function_of<va_api>(name);
}

bool may_share_surfaces(const std::vector<cl_context_properties>& properties, const Device& device) {
    const auto is_asked = [&](const VideoExtension& each) {
        return std::ranges::count(properties, each.property) != 0;
    };
    return std::ranges::none_of(extensions, is_asked) ||
           std::ranges::any_of(extensions,
                               [&](const auto& each) { return is_asked(each) && device.has(each.name); });
}

}  // namespace mock
