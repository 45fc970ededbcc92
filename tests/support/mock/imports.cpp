// The extensions that import memory. Each refuses what its specification does.
#include "driver.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace mock {
namespace {

constexpr cl_uint qualcomm_hardware_buffer = 0x4119, khronos_dma_buf = 0x2067,
                  khronos_hardware_buffer = 0x2070;

cl_mem imported(cl_context context, cl_mem memory, const char* lender, std::shared_ptr<void> backing = {}) {
    const std::scoped_lock lock(state().mutex);
    if (memory == nullptr) return nullptr;
    adopt(memory, device_of(context));
    state().live.at(memory).lender = lender;
    state().live.at(memory).backing = std::move(backing);
    ++state().calls["import"];
    return memory;
}

cl_mem buffer_on(cl_context context, void* data, std::size_t bytes, const char* lender, cl_int* status,
                 std::shared_ptr<void> backing = {}) {
    return imported(context, state().pocl->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, data, status),
                    lender, std::move(backing));
}

std::size_t size_of_file(int descriptor) {
    return static_cast<std::size_t>(std::max<off_t>(lseek(descriptor, 0, SEEK_END), 0));
}

cl_mem buffer_on_file(cl_context context, int descriptor, cl_mem_flags flags, std::size_t bytes,
                      const char* lender, cl_int* status) {
    if (device_of(context)->text("refuses") == "all") return refuse(status, CL_INVALID_OPERATION);
    if (bytes == 0 || bytes > size_of_file(descriptor)) return refuse(status, CL_INVALID_BUFFER_SIZE);
    const std::shared_ptr<void> mapping(
        mmap(nullptr, bytes, (flags & CL_MEM_READ_ONLY) != 0 ? PROT_READ : PROT_READ | PROT_WRITE, MAP_SHARED,
             descriptor, 0),
        [bytes](void* start) { munmap(start, bytes); });
    return buffer_on(context, mapping.get(), bytes, lender, status, mapping);
}

cl_mem CL_API_CALL import_for_arm(cl_context context, cl_mem_flags flags, const std::intptr_t* properties,
                                  void* memory, std::size_t size, cl_int* status) {
    const Device& device = *device_of(context);
    if (properties[0] != CL_IMPORT_TYPE_ARM || properties[2] != 0) return refuse(status, CL_INVALID_PROPERTY);
    if (properties[1] == CL_IMPORT_TYPE_DMA_BUF_ARM && device.has("cl_arm_import_memory_dma_buf"))
        return buffer_on_file(context, *static_cast<int*>(memory), flags, size, "none", status);
    if (properties[1] != CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM ||
        !device.has("cl_arm_import_memory_android_hardware_buffer"))
        return refuse(status, CL_INVALID_PROPERTY);
    const auto& buffer = *static_cast<AHardwareBuffer*>(memory);
    if (device.text("refuses") == "all") return refuse(status, CL_INVALID_OPERATION);
    if (size != SIZE_MAX && size > buffer.bytes) return refuse(status, CL_INVALID_BUFFER_SIZE);
    return buffer_on(context, buffer.data, std::min(size, buffer.bytes), "none", status);
}

cl_mem CL_API_CALL import_for_khronos(cl_context context, const cl_mem_properties* properties,
                                      cl_mem_flags flags, std::size_t size, void* host, cl_int* status) {
    const Device& device = *device_of(context);
    if (host != nullptr || properties[2] != 0) return refuse(status, CL_INVALID_HOST_PTR);
    if ((properties[0] == khronos_dma_buf && device.has("cl_khr_external_memory_dma_buf")) ||
        (properties[0] == 0x2060 && device.has("cl_khr_external_memory_opaque_fd"))) {
        cl_mem memory =
            buffer_on_file(context, static_cast<int>(properties[1]), flags, size, "External", status);
        if (memory != nullptr) close(static_cast<int>(properties[1]));
        return memory;
    }
    if (properties[0] != khronos_hardware_buffer ||
        !device.has("cl_khr_external_memory_android_hardware_buffer"))
        return refuse(status, CL_INVALID_PROPERTY);
    const auto& buffer =
        *reinterpret_cast<AHardwareBuffer*>(properties[1]);  // NOLINT(performance-no-int-to-ptr)
    if (buffer.format != 0x21) return refuse(status, CL_INVALID_OPERATION);
    if (size != 0) return refuse(status, CL_INVALID_BUFFER_SIZE);
    return buffer_on(context, buffer.data, buffer.bytes, "External", status);
}

cl_mem CL_API_CALL import_egl_image(cl_context context, void* display, void* image, cl_mem_flags flags,
                                    const std::intptr_t*, cl_int* status) {
    if (!device_of(context)->has("cl_khr_egl_image") || display != mock_gl())
        return refuse(status, CL_INVALID_EGL_OBJECT_KHR);
    // A driver need not take any flag but that for reading.
    const std::string& refuses = device_of(context)->text("refuses");
    if (refuses == "all" || (refuses == "writing" && flags != CL_MEM_READ_ONLY))
        return refuse(status, CL_INVALID_OPERATION);
    return image_on(context, *static_cast<Texture*>(image), flags, "EGL", status);
}

cl_mem CL_API_CALL import_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint,
                                     cl_GLuint name, cl_int* status) {
    if (std::ranges::count(state().live.at(context).properties, CL_GL_CONTEXT_KHR) == 0)
        return refuse(status, CL_INVALID_CONTEXT);
    if (target != 0x0DE1 || !mock_gl()->textures.contains(name)) return refuse(status, CL_INVALID_GL_OBJECT);
    return image_on(context, *mock_gl()->textures.at(name), flags, "GL", status);
}

constexpr char gl[] = "GL", egl[] = "EGL", external[] = "External";

template <const char* lender, bool acquires>
cl_int CL_API_CALL hand_over(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint,
                             const cl_event*, cl_event*) {
    if (acquires && lender != external && mock_gl()->is_busy) return CL_INVALID_OPERATION;
    return mock::hand_over(queue, lender, acquires, {objects, count});
}

cl_int CL_API_CALL get_image_info(cl_mem image, cl_image_info query, std::size_t size, void* value,
                                  std::size_t* needed) {
    if (fails("clGetImageInfo", nullptr)) return CL_OUT_OF_RESOURCES;
    const cl_int status = state().pocl->clGetImageInfo(image, query, size, value, needed);
    const std::scoped_lock lock(state().mutex);
    if (query == CL_IMAGE_FORMAT && state().live.at(image).pairs != nullptr)
        static_cast<cl_image_format*>(value)->image_channel_order = CL_RG;
    return status;
}

void* CL_API_CALL find_extension(cl_platform_id, const char* name) {
    const std::map<std::string, void*> functions{
        {"clImportMemoryARM", reinterpret_cast<void*>(import_for_arm)},
        {"clCreateFromEGLImageKHR", reinterpret_cast<void*>(import_egl_image)},
        {"clEnqueueAcquireEGLObjectsKHR", reinterpret_cast<void*>(hand_over<egl, true>)},
        {"clEnqueueReleaseEGLObjectsKHR", reinterpret_cast<void*>(hand_over<egl, false>)},
        {"clEnqueueAcquireExternalMemObjectsKHR", reinterpret_cast<void*>(hand_over<external, true>)},
        {"clEnqueueReleaseExternalMemObjectsKHR", reinterpret_cast<void*>(hand_over<external, false>)}};
    return functions.contains(name) ? functions.at(name) : find_surface_function(name);
}

}  // namespace

cl_mem image_on(cl_context context, const Texture& texture, cl_mem_flags flags, const char* lender,
                cl_int* status) {
    const cl_image_format format{static_cast<cl_channel_order>(texture.channels == 1 ? CL_R : CL_RGBA),
                                 CL_UNORM_INT8};
    cl_image_desc extent{};
    extent.image_type = CL_MEM_OBJECT_IMAGE2D;
    extent.image_width = static_cast<std::size_t>(texture.width);
    extent.image_height = static_cast<std::size_t>(texture.height);
    const auto wide = texture.channels == 2
                          ? std::make_shared<unsigned[]>(extent.image_width * extent.image_height)
                          : nullptr;
    cl_mem image =
        imported(context,
                 state().pocl->clCreateImage(context, flags | CL_MEM_USE_HOST_PTR, &format, &extent,
                                             wide ? static_cast<void*>(wide.get()) : texture.pixels, status),
                 lender, wide);
    if (wide) state().live.at(image).pairs = &texture;
    return image;
}

cl_int hand_over(cl_command_queue queue, const char* lender, bool acquires, std::span<const cl_mem> objects) {
    if (acquires && fails("clEnqueueAcquire", nullptr)) return CL_OUT_OF_RESOURCES;
    const std::scoped_lock lock(state().mutex);
    for (cl_mem each : objects) {
        Object& object = state().live.at(each);
        if (object.lender != lender || object.is_acquired == acquires) return CL_INVALID_OPERATION;
        object.is_acquired = acquires;
        if (object.pairs == nullptr) continue;
        state().pocl->clFinish(queue);
        for (std::ptrdiff_t i = 0; i < std::ptrdiff_t{object.pairs->width} * object.pairs->height; ++i) {
            void *const narrow = object.pairs->pixels + 2 * i, *const wide = static_cast<unsigned*>(
                                                                                 object.backing.get()) +
                                                                             i;
            std::memcpy(acquires ? wide : narrow, acquires ? narrow : wide, 2);
        }
    }
    return CL_SUCCESS;
}

cl_mem import_for_qualcomm(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                           cl_int* status) {
    const Device& device = *device_of(context);
    const auto& start = *static_cast<cl_mem_ext_host_ptr*>(host);
    if ((flags & CL_MEM_USE_HOST_PTR) == 0 || start.host_cache_policy < CL_MEM_HOST_UNCACHED_QCOM ||
        start.host_cache_policy > CL_MEM_HOST_IOCOHERENT_QCOM)
        return refuse(status, CL_INVALID_VALUE);
    if (start.allocation_type == CL_MEM_ION_HOST_PTR_QCOM && device.has("cl_qcom_ion_host_ptr")) {
        const auto& ion = *static_cast<cl_mem_ion_host_ptr*>(host);
        if (reinterpret_cast<std::uintptr_t>(ion.ion_hostptr) % device.number("page") != 0 ||
            size + qualcomm_padding > size_of_file(ion.ion_filedesc))
            return refuse(status, CL_INVALID_VALUE);
        return buffer_on_file(context, ion.ion_filedesc, flags, size, "none", status);
    }
    if (start.allocation_type != qualcomm_hardware_buffer ||
        !device.has("cl_qcom_android_ahardwarebuffer_host_ptr"))
        return refuse(status, CL_INVALID_VALUE);
    const auto& buffer =
        *static_cast<AHardwareBuffer*>(static_cast<cl_mem_android_native_buffer_host_ptr*>(host)->anb_ptr);
    if ((start.host_cache_policy != CL_MEM_HOST_UNCACHED_QCOM) != ((buffer.usage & 3U) == 3))
        return refuse(status, CL_INVALID_VALUE);
    return size + qualcomm_padding > buffer.bytes ? refuse(status, CL_INVALID_BUFFER_SIZE)
                                                  : buffer_on(context, buffer.data, size, "none", status);
}

void add_imports(cl_icd_dispatch& table) {
    table.clGetExtensionFunctionAddressForPlatform = find_extension;
    table.clGetImageInfo = get_image_info;
    table.clCreateBufferWithProperties = import_for_khronos;
    table.clCreateFromGLTexture = import_gl_texture;
    table.clEnqueueAcquireGLObjects = hand_over<gl, true>;
    table.clEnqueueReleaseGLObjects = hand_over<gl, false>;
    table.clCreateFromEGLImageKHR = import_egl_image;
    table.clEnqueueAcquireEGLObjectsKHR = hand_over<egl, true>;
    table.clEnqueueReleaseEGLObjectsKHR = hand_over<egl, false>;
}

}  // namespace mock
