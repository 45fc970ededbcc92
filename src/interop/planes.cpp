#include "interop/planes.hpp"

#include "base/shape.hpp"

#include <algorithm>

namespace cloom::external {

runtime::Owned<cl_mem> by_arm(const Importer& device, std::intptr_t type, void* memory, cl_mem_flags access,
                              std::size_t bytes) {
    using Import =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, const std::intptr_t*, void*, std::size_t, cl_int*);
    constexpr std::intptr_t import_type = 0x40B2;
    const std::array<std::intptr_t, 3> properties{import_type, type, 0};
    // Only kernels may touch such memory.
    return runtime::create("import memory", device.function<Import>("clImportMemoryARM"),
                           device.context.handle(), access | CL_MEM_HOST_NO_ACCESS, properties.data(), memory,
                           bytes);
}

runtime::Owned<cl_mem> by_qualcomm(const Importer& device, void* description, cl_mem_flags access,
                                   std::size_t bytes) {
    constexpr cl_mem_flags described = 1U << 29U;
    return runtime::create("import memory", runtime::cl().CreateBuffer, device.context.handle(),
                           access | CL_MEM_USE_HOST_PTR | described, bytes, description);
}

std::size_t qualcomm_padding(const Importer& device) {
    return runtime::query<std::size_t>(runtime::cl().GetDeviceInfo, device.context.hardware().device, 0x40A0);
}

std::size_t qualcomm_page_size(const Importer& device) {
    return runtime::query<std::size_t>(runtime::cl().GetDeviceInfo, device.context.hardware().device, 0x40A1);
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

exec::Foreign plane_in(const Importer& device, const Allocation& allocation, const Plane& plane,
                       bool is_written) {
    const Owner owner = allocation.backing ? std::make_shared<std::pair<Owner, Owner>>(allocation.backing,
                                                                                       device.options.owner)
                                           : device.options.owner;
    runtime::check(runtime::cl().RetainMemObject(allocation.memory.get()), "retain memory");
    runtime::Buffer buffer = device.context.pool().borrow(runtime::Owned<cl_mem>(allocation.memory.get()),
                                                          owner, allocation.handover);
    const graph::Format format{plane.type, plane.shape};
    return {format, exec::Storage::in_buffer(device.context, std::move(buffer), format, plane.offset,
                                             plane.row_stride, is_written)};
}

std::vector<Image> images_in(const Importer& device, const Allocation& allocation,
                             const std::vector<Plane>& planes) {
    std::vector<Image> images;
    for (const Plane& plane : planes)
        images.push_back(exec::import_from(device.context, plane_in(device, allocation, plane, false)));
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

}  // namespace cloom::external
