// dma-bufs and Android's hardware buffers, through Arm's, Qualcomm's or Khronos's extension.
#include "base/files.hpp"
#include "base/shape.hpp"
#include "base/shared_library.hpp"
#include "interop/importer.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

namespace cloom::external {
namespace {

using runtime::cl;
using Owner = std::shared_ptr<const void>;

constexpr std::intptr_t arm_dma_buf = 0x40B4, arm_hardware_buffer = 0x41E2;
constexpr cl_uint qualcomm_ion = 0x40A8, qualcomm_hardware_buffer = 0x4119, qualcomm_uncached = 0x40A4;
constexpr cl_ulong khronos_dma_buf = 0x2067, khronos_hardware_buffer = 0x2070;

/// One allocation, as the driver has taken it.
struct Shared {
    runtime::Owned<cl_mem> memory;
    /// What must outlive it, beside the caller's owner.
    Owner backing = {};
    runtime::Handover handover = {};
};

runtime::Owned<cl_mem> by_arm(const Importer& device, std::intptr_t type, void* memory, std::size_t bytes) {
    using Import =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, const std::intptr_t*, void*, std::size_t, cl_int*);
    constexpr std::intptr_t import_type = 0x40B2;
    const std::array<std::intptr_t, 3> properties{import_type, type, 0};
    return runtime::create("import memory", device.function<Import>("clImportMemoryARM"),
                           device.context.handle(), CL_MEM_READ_ONLY, properties.data(), memory, bytes);
}

runtime::Owned<cl_mem> by_qualcomm(const Importer& device, void* description, std::size_t bytes) {
    constexpr cl_mem_flags described = 1U << 29U;
    return runtime::create("import memory", cl().CreateBuffer, device.context.handle(),
                           CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR | described, bytes, description);
}

runtime::Owned<cl_mem> by_khronos(const Importer& device, cl_ulong type, cl_ulong handle, std::size_t bytes) {
    using Create =
        cl_mem(CL_API_CALL*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);
    const std::array<cl_ulong, 3> properties{type, handle, 0};
    return runtime::create("import memory", device.function<Create>("clCreateBufferWithProperties"),
                           device.context.handle(), properties.data(), CL_MEM_READ_ONLY, bytes, nullptr);
}

std::size_t end_of(const std::vector<Plane>& planes) {
    std::size_t end = 0;
    for (const Plane& plane : planes) {
        check_shape(plane.shape);
        const View rows{nullptr, plane.type, plane.shape, plane.row_stride};
        const auto last = static_cast<std::size_t>(plane.shape.height * plane.shape.batch - 1);
        if (std::max(plane.offset, rows.pitch()) > SIZE_MAX / 4 / (last + 1))
            refuse("a plane's offset or row stride is past any buffer's end");
        end = std::max(end, plane.offset + last * rows.pitch() + rows.row_bytes());
    }
    return end;
}

std::vector<Image> images_in(const Importer& device, const Shared& shared, const std::vector<Plane>& planes) {
    const Owner owner = shared.backing
                            ? std::make_shared<std::pair<Owner, Owner>>(shared.backing, device.options.owner)
                            : device.options.owner;
    std::vector<Image> images;
    for (const Plane& plane : planes) {
        runtime::check(cl().RetainMemObject(shared.memory.get()), "retain memory");
        runtime::Buffer buffer =
            device.context.pool().borrow(runtime::Owned<cl_mem>(shared.memory.get()), owner, shared.handover);
        const graph::Format format{plane.type, plane.shape};
        images.push_back(exec::import_from(
            device.context, {format, exec::Storage::in_buffer(device.context, std::move(buffer), format,
                                                              plane.offset, plane.row_stride, false)}));
    }
    return images;
}

std::vector<Image> copies_of(const Importer& device, const void* start, const std::vector<Plane>& planes) {
    std::vector<Image> images;
    for (const Plane& plane : planes)
        images.emplace_back(ConstView{static_cast<const char*>(start) + plane.offset, plane.type, plane.shape,
                                      plane.row_stride},
                            device.context.device());
    return images;
}

std::shared_ptr<void> mapping_of(int descriptor, std::size_t bytes) {
    void* const start = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor, 0);
    if (start == MAP_FAILED) fail("cannot map the dma-buf: {}", system_reason());
    return {start, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

/// Adreno may read so many bytes past a buffer's end.
std::size_t qualcomm_padding(const Importer& device) {
    return runtime::query<std::size_t>(cl().GetDeviceInfo, device.context.hardware().device, 0x40A0);
}

std::optional<Shared> share_dma_buf(const Importer& device, int descriptor, std::size_t used,
                                    std::size_t bytes) {
    if (device.has("cl_arm_import_memory_dma_buf"))
        return {{by_arm(device, arm_dma_buf, &descriptor, bytes)}};
    if (device.has("cl_khr_external_memory_dma_buf")) {
        const runtime::Handover handover = device.handover("ExternalMemObjectsKHR");
        // The driver takes the descriptor over, if it succeeds.
        const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
        try {
            return {{by_khronos(device, khronos_dma_buf, static_cast<cl_ulong>(own), bytes), {}, handover}};
        } catch (const Error&) {
            close(own);
            throw;
        }
    }
    if (!device.has("cl_qcom_ion_host_ptr") || used + qualcomm_padding(device) > bytes) return std::nullopt;
    const std::shared_ptr<void> mapping = mapping_of(descriptor, bytes);
    struct {
        cl_uint type, policy;
        int descriptor;
        void* start;
    } description{qualcomm_ion, qualcomm_uncached, descriptor, mapping.get()};
    return {{by_qualcomm(device, &description, used), mapping}};
}

/// The part of <android/hardware_buffer.h> that is needed. It is found at run time, for older versions' sake.
struct Android {
    struct Description {
        std::uint32_t width, height, layers, format;
        std::uint64_t usage;
        std::uint32_t stride, reserved;
        std::uint64_t more_reserved;
    };
    struct Planes {
        std::uint32_t count;
        struct {
            char* data;
            std::uint32_t pixel_stride, row_stride;
        } plane[4];
    };
    static constexpr std::uint32_t blob = 0x21, yuv = 0x23;
    static constexpr std::uint64_t cpu_reads = 2;

    template <class Result = void, class... Arguments>
    static Result call(const char* name, Arguments... arguments) {
        static const SharedLibrary library("libandroid.so");
        const auto function = library.find<Result (*)(Arguments...)>(name);
        if (function == nullptr) fail("this version of Android lacks {}", name);
        return function(arguments...);
    }

    /// Gives what unlocks it.
    template <class Target>
    static Owner lock(const char* function, AHardwareBuffer* buffer, Target* target) {
        if (call<int>(function, buffer, cpu_reads, -1, nullptr, target) != 0)
            fail("cannot lock the hardware buffer; give it a usage that lets the CPU read it");
        return {buffer,
                [](AHardwareBuffer* locked) { call<int>("AHardwareBuffer_unlock", locked, nullptr); }};
    }
};

Plane only_plane(const Android::Description& buffer) {
    static const std::map<std::uint32_t, std::pair<Type, int>> formats{
        {1, {Type::u8, 4}},     {2, {Type::u8, 4}},    {3, {Type::u8, 3}},
        {0x16, {Type::f16, 4}}, {0x38, {Type::u8, 1}}, {Android::blob, {Type::u8, 1}}};
    if (!formats.contains(buffer.format) || buffer.layers != 1)
        refuse(
            "the hardware buffer has the format {:#x} and {} layers; cloom takes one layer of R, RGB, RGBA, "
            "f16 RGBA, YUV 4:2:0 or BLOB",
            buffer.format, buffer.layers);
    const auto [type, channels] = formats.at(buffer.format);
    return {type,
            {buffer.width, buffer.height, channels},
            buffer.format == Android::blob ? 0 : std::size_t{buffer.stride} * channels * size_of(type)};
}

/// Offsets count from the lowest plane.
std::vector<Plane> yuv_planes(const Android::Description& buffer, const Android::Planes& locked,
                              const char* start) {
    std::vector<Plane> planes;
    for (int i = 0; i < 3; ++i) {
        const auto& plane = locked.plane[i];
        const std::int64_t step = i == 0 ? 1 : 2, columns = divide_up<std::int64_t>(buffer.width, step);
        planes.push_back(
            {Type::u8,
             {(columns - 1) * plane.pixel_stride + 1, divide_up<std::int64_t>(buffer.height, step)},
             plane.row_stride,
             static_cast<std::size_t>(plane.data - start)});
    }
    return planes;
}

std::optional<Shared> share_hardware_buffer(const Importer& device, AHardwareBuffer* buffer, bool is_blob,
                                            std::size_t bytes) {
    // Arm's memory object holds a reference of its own.
    if (device.has("cl_arm_import_memory_android_hardware_buffer"))
        return {{by_arm(device, arm_hardware_buffer, buffer, SIZE_MAX)}};
    Android::call("AHardwareBuffer_acquire", buffer);
    const Owner held(buffer, [](AHardwareBuffer* used) { Android::call("AHardwareBuffer_release", used); });
    if (device.has("cl_qcom_android_ahardwarebuffer_host_ptr")) {
        struct {
            cl_uint type, policy;
            AHardwareBuffer* buffer;
        } description{qualcomm_hardware_buffer, qualcomm_uncached, buffer};
        return {{by_qualcomm(device, &description, bytes), held}};
    }
    if (!is_blob || !device.has("cl_khr_external_memory_android_hardware_buffer")) return std::nullopt;
    return {{by_khronos(device, khronos_hardware_buffer, reinterpret_cast<std::uintptr_t>(buffer), 0), held,
             device.handover("ExternalMemObjectsKHR")}};
}

constexpr std::string_view hardware_buffer_extensions =
    "cl_arm_import_memory_android_hardware_buffer, cl_qcom_android_ahardwarebuffer_host_ptr or, for a BLOB, "
    "cl_khr_external_memory_android_hardware_buffer";

Image import_yuv(const Importer& device, AHardwareBuffer* buffer, const Android::Description& description,
                 YuvMatrix matrix, YuvRange range) {
    Android::Planes locked{};
    Owner lock = Android::lock("AHardwareBuffer_lockPlanes", buffer, &locked);
    const char* const start = std::min({locked.plane[0].data, locked.plane[1].data, locked.plane[2].data});
    const std::vector<Plane> planes = yuv_planes(description, locked, start);
    // An allocation starts on a page. If the planes do not, their place in it is unknown.
    const bool is_placed =
        reinterpret_cast<std::uintptr_t>(start) % static_cast<std::uintptr_t>(getpagesize()) == 0;
    const auto shared =
        is_placed ? share_hardware_buffer(device, buffer, false, end_of(planes)) : std::nullopt;
    if (!shared)
        device.ask_for_copy("this hardware buffer", is_placed ? hardware_buffer_extensions
                                                              : "planes that start where its memory does");
    const std::vector<Image> images =
        shared ? images_in(device, *shared, planes) : copies_of(device, start, planes);
    lock.reset();
    return from_yuv_planes(images[0], images[1], images[2], static_cast<int>(locked.plane[1].pixel_stride),
                           matrix, range);
}

}  // namespace

std::vector<Image> import_dma_buf(int descriptor, const std::vector<Plane>& planes, const Options& options) {
    const Importer device(options);
    const off_t size = lseek(descriptor, 0, SEEK_END);
    if (size < 0) refuse("{} is not the descriptor of a dma-buf: {}", descriptor, system_reason());
    const std::size_t used = end_of(planes), bytes = static_cast<std::size_t>(size);
    if (used > bytes) refuse("the planes end at byte {}, but the dma-buf has {}", used, bytes);
    if (planes.empty()) return {};
    if (const auto shared = share_dma_buf(device, descriptor, used, bytes))
        return images_in(device, *shared, planes);

    device.ask_for_copy(
        "this dma-buf",
        "cl_arm_import_memory_dma_buf, cl_khr_external_memory_dma_buf, or cl_qcom_ion_host_ptr "
        "and room for its padding");
    const std::shared_ptr<void> mapping = mapping_of(descriptor, bytes);
    const auto synchronise = [&](std::uint64_t moment) {
        dma_buf_sync request{moment | DMA_BUF_SYNC_READ};
        // Shared memory of any other kind has no such call, and needs none.
        ioctl(descriptor, DMA_BUF_IOCTL_SYNC, &request);
    };
    synchronise(DMA_BUF_SYNC_START);
    const Owner reading(nullptr, [&](const void*) { synchronise(DMA_BUF_SYNC_END); });
    return copies_of(device, mapping.get(), planes);
}

Image import_hardware_buffer(AHardwareBuffer* buffer, const Options& options, YuvMatrix matrix,
                             YuvRange range) {
    if (buffer == nullptr) refuse("the hardware buffer is null");
    const Importer device(options);
    Android::Description description{};
    Android::call("AHardwareBuffer_describe", buffer, &description);
    if (description.format == Android::yuv) return import_yuv(device, buffer, description, matrix, range);
    const std::vector planes{only_plane(description)};
    if (const auto shared =
            share_hardware_buffer(device, buffer, description.format == Android::blob, end_of(planes)))
        return images_in(device, *shared, planes).front();

    device.ask_for_copy("this hardware buffer", hardware_buffer_extensions);
    void* start = nullptr;
    const Owner lock = Android::lock("AHardwareBuffer_lock", buffer, &start);
    return copies_of(device, start, planes).front();
}

}  // namespace cloom::external

#else

std::vector<cloom::Image> cloom::external::import_dma_buf(int, const std::vector<Plane>&, const Options&) {
    refuse("only Linux and Android have dma-bufs");
}

cloom::Image cloom::external::import_hardware_buffer(AHardwareBuffer*, const Options&, YuvMatrix, YuvRange) {
    refuse("only Android has hardware buffers");
}

#endif
