// The surfaces of Direct3D and VA-API. Each has an extension of the same form, which gives an OpenCL image
// for each plane.
#include "base/shape.hpp"
#include "interop/importer.hpp"

#include <fmt/ranges.h>

namespace cloom::external {
namespace {

struct Sharing {
    VideoApi api;
    const char *extension, *title;
    cl_context_properties property;
    /// The names of its functions, after "clCreateFrom" and after "clEnqueueAcquire".
    const char *create, *objects;
};

constexpr std::array<Sharing, 6> sharings{{
    {VideoApi::d3d9, "cl_khr_dx9_media_sharing", "Direct3D 9", 0x2026, "DX9MediaSurfaceKHR",
     "DX9MediaSurfacesKHR"},
    {VideoApi::d3d10, "cl_khr_d3d10_sharing", "Direct3D 10", 0x4014, "D3D10Texture2DKHR", "D3D10ObjectsKHR"},
    {VideoApi::d3d10, "cl_nv_d3d10_sharing", "Direct3D 10", 0x4014, "D3D10Texture2DNV", "D3D10ObjectsNV"},
    {VideoApi::d3d11, "cl_khr_d3d11_sharing", "Direct3D 11", 0x401D, "D3D11Texture2DKHR", "D3D11ObjectsKHR"},
    {VideoApi::d3d11, "cl_nv_d3d11_sharing", "Direct3D 11", 0x401D, "D3D11Texture2DNV", "D3D11ObjectsNV"},
    {VideoApi::va_api, "cl_intel_va_api_media_sharing", "VA-API", 0x4097, "VA_APIMediaSurfaceINTEL",
     "VA_APIMediaSurfacesINTEL"},
}};

class SharedSurface {
public:
    SharedSurface(const Surface& surface, const Options& options)
        : surface_(surface), device_(options), sharing_(sharing_of(device_)) {
        if ((surface.resource == nullptr) != (sharing_.api == VideoApi::va_api))
            refuse("a surface of {} must have {} resource", sharing_.title,
                   surface.resource == nullptr ? "a" : "no");
        const bool has_nv12 = sharing_.api == VideoApi::d3d11
                                  ? device_.has("cl_intel_d3d11_nv12_media_sharing")
                                  : sharing_.api != VideoApi::d3d10;
        if (surface.is_nv12 && !has_nv12)
            throw Unsupported(fmt::format(
                "{} cannot share NV12 with {}: that needs Direct3D 11 and cl_intel_d3d11_nv12_media_sharing",
                device_.name(), sharing_.title));
        // A plane may have only one memory object at a time.
        settle_readers(resource());
    }

    Image read(unsigned plane) const {
        return note_reader(resource(), exec::import_from(device_.context, open(plane, CL_MEM_READ_ONLY)));
    }

    exec::Foreign open(unsigned plane, cl_mem_flags access) const {
        const runtime::Handover handover = device_.handover(sharing_.objects);
        exec::Foreign image = exec::texture_in(
            device_.context.pool().borrow(memory_of(plane, access), device_.options.owner, handover));
        const int channels = image.format.shape.channels;
        if (surface_.is_nv12 ? channels != static_cast<int>(plane) + 1 || image.format.type != Type::u8
                             : channels != 4)
            refuse("the surface does not hold {}: its plane {} is {}, {}", surface_.is_nv12 ? "NV12" : "RGBA",
                   plane, describe(image.format.shape), name_of(image.format.type));
        return image;
    }

    runtime::Context& context() const { return device_.context; }

private:
    static const Sharing& sharing_of(const Importer& device) {
        for (const Sharing& each : sharings) {
            if (device.has(each.extension) && device.was_opened_with(each.property)) return each;
        }
        refuse("this device shares no surfaces; use the one that share_with gives");
    }

    Resource resource() const { return {sharing_.title, surface_.resource, surface_.index}; }

    template <class... Arguments>
    runtime::Owned<cl_mem> create(cl_mem_flags access, Arguments... arguments) const {
        using Create = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, Arguments..., cl_int*);
        return runtime::create(fmt::format("share a surface of {}", sharing_.title),
                               device_.function<Create>(std::string("clCreateFrom") + sharing_.create),
                               device_.context.handle(), access, arguments...);
    }

    runtime::Owned<cl_mem> memory_of(unsigned plane, cl_mem_flags access) const {
        constexpr cl_uint d3d9ex_adapter = 0x2021;
        // The surface, and its handle for sharing, which it need not have.
        std::array<void*, 2> d3d9_facts{surface_.resource, nullptr};
        unsigned id = surface_.index;
        switch (sharing_.api) {
            case VideoApi::va_api: return create(access, &id, plane);
            case VideoApi::d3d9:
                return create(access, d3d9ex_adapter, static_cast<void*>(d3d9_facts.data()), plane);
            default: return create(access, surface_.resource, surface_.is_nv12 ? 2 * id + plane : id);
        }
    }

    Surface surface_;
    Importer device_;
    const Sharing& sharing_;
};

}  // namespace

Device share_with(VideoApi api, void* owner, const Device& device) {
    if (owner == nullptr) refuse("the device or display to share with is null");
    const Importer importer({device});
    std::vector<std::string_view> extensions;
    for (const Sharing& each : sharings) {
        if (each.api != api) continue;
        if (importer.has(each.extension))
            return importer.opened_with(fmt::format("share with {}", each.title),
                                        {each.property, reinterpret_cast<cl_context_properties>(owner)});
        extensions.emplace_back(each.extension);
    }
    throw Unsupported(fmt::format("{} cannot share such surfaces: that needs {}", importer.name(),
                                  fmt::join(extensions, " or ")));
}

Image import_surface(const Surface& surface, const Device& device, const std::shared_ptr<const void>& owner) {
    const SharedSurface shared(surface, {device, false, owner});
    Image first = shared.read(0);
    if (!surface.is_nv12) return first;
    const Image chroma = shared.read(1);
    return from_yuv_planes(first, extract_channel(chroma, 0), extract_channel(chroma, 1), 1, surface.matrix,
                           surface.range);
}

void write_surface(const Image& image, const Surface& surface) {
    const SharedSurface shared(surface, {image.device()});
    exec::Foreign first = shared.open(0, CL_MEM_WRITE_ONLY);
    if (surface.is_nv12) {
        exec::Foreign second = shared.open(1, CL_MEM_WRITE_ONLY);
        const auto [y, u, v] = to_yuv_planes(image, YuvFormat::nv12, surface.matrix, surface.range);
        exec::check_fits(y, first.format);
        // Else each plane would compute the image again.
        evaluate({y, u, v}, {.wait = false});
        exec::write_into(merge(u, v), std::move(second));
        exec::write_into(y, std::move(first));
    } else {
        exec::write_into(image, std::move(first));
    }
    shared.context().finish();
}

}  // namespace cloom::external
