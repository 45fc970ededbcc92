// Android's hardware buffers, through Arm's, Qualcomm's or Khronos's extension.
#include "base/shape.hpp"
#include "base/shared_library.hpp"
#include "interop/planes.hpp"

#ifdef __linux__

#include <unistd.h>

#include <algorithm>
#include <map>

namespace cloom::external {
namespace {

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

std::optional<Allocation> share_hardware_buffer(const Importer& device, AHardwareBuffer* buffer,
                                                const Android::Description& description, std::size_t used) {
    constexpr cl_uint arm_type = 0x41E2, qualcomm_type = 0x4119, khronos_type = 0x2070;
    if (device.has("cl_arm_import_memory_android_hardware_buffer")) {
        // Arm's memory object holds a reference of its own.
        runtime::Owned<cl_mem> memory = by_arm(device, arm_type, buffer, CL_MEM_READ_ONLY, SIZE_MAX);
        if (runtime::query<std::size_t>(runtime::cl().GetMemObjectInfo, memory.get(), CL_MEM_SIZE) < used)
            fail("the driver has imported only a part of it");
        return {{std::move(memory)}};
    }
    Android::call("AHardwareBuffer_acquire", buffer);
    const Owner held(buffer, [](AHardwareBuffer* kept) { Android::call("AHardwareBuffer_release", kept); });
    if (device.has("cl_qcom_android_ahardwarebuffer_host_ptr")) {
        // All that is known of the allocation's size is that it has whole pages.
        if (used + qualcomm_padding(device) > round_up(used, qualcomm_page_size(device)))
            fail("the buffer may have no room for the driver's padding of {} bytes",
                 qualcomm_padding(device));
        // Android caches a buffer that the CPU reads or writes often.
        const bool is_cached = (description.usage & 0xFU) == 3 || (description.usage & 0xF0U) == 0x30;
        struct {
            cl_uint type, policy;
            AHardwareBuffer* buffer;
        } facts{qualcomm_type, qualcomm_policy(is_cached), buffer};
        return {{by_qualcomm(device, &facts, CL_MEM_READ_ONLY, used), held}};
    }
    if (description.format != Android::blob || !device.has("cl_khr_external_memory_android_hardware_buffer"))
        return std::nullopt;
    return {
        {device.buffer_on_handle(khronos_type, reinterpret_cast<std::uintptr_t>(buffer), CL_MEM_READ_ONLY, 0),
         held, device.handover("ExternalMemObjectsKHR")}};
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
    const auto shared = device.try_to_share(
        "this hardware buffer",
        is_placed ? hardware_buffer_extensions : "planes that start where its memory does", [&] {
            return is_placed ? share_hardware_buffer(device, buffer, description, end_of(planes))
                             : std::nullopt;
        });
    const std::vector<Image> images =
        shared ? images_in(device, *shared, planes) : copies_of(device, start, planes);
    lock.reset();
    return from_yuv_planes(images[0], images[1], images[2], static_cast<int>(locked.plane[1].pixel_stride),
                           matrix, range);
}

}  // namespace

Image import_hardware_buffer(AHardwareBuffer* buffer, const Options& options, YuvMatrix matrix,
                             YuvRange range) {
    if (buffer == nullptr) refuse("the hardware buffer is null");
    const Importer device(options);
    Android::Description description{};
    Android::call("AHardwareBuffer_describe", buffer, &description);
    if (description.format == Android::yuv) return import_yuv(device, buffer, description, matrix, range);
    const std::vector planes{only_plane(description)};
    if (const auto shared = device.try_to_share("this hardware buffer", hardware_buffer_extensions, [&] {
            return share_hardware_buffer(device, buffer, description, end_of(planes));
        }))
        return images_in(device, *shared, planes).front();
    void* start = nullptr;
    const Owner lock = Android::lock("AHardwareBuffer_lock", buffer, &start);
    return copies_of(device, start, planes).front();
}

}  // namespace cloom::external

#else

cloom::Image cloom::external::import_hardware_buffer(AHardwareBuffer*, const Options&, YuvMatrix, YuvRange) {
    refuse("only Android has hardware buffers");
}

#endif
