// Textures of OpenGL ES and EGL's images, through cl_khr_gl_sharing or cl_khr_egl_image.
#include "base/shape.hpp"
#include "base/shared_library.hpp"
#include "base/system.hpp"
#include "interop/importer.hpp"

#include <map>

namespace cloom::external {
namespace {

constexpr unsigned texture_2d = 0x0DE1, rgba = 0x1908, unsigned_byte = 0x1401;
constexpr cl_context_properties gl_context_property = 0x2008, egl_display_property = 0x2009;

/// Calls a function of EGL or of OpenGL ES, neither of which cloom links.
template <class Result = void, class... Arguments>
Result gl(const char* name, Arguments... arguments) {
    static const SharedLibrary egl(this_system() == System::android   ? "libEGL.so"
                                   : this_system() == System::windows ? "libEGL.dll"
                                                                      : "libEGL.so.1");
    void* function = egl.find(name);
    if (function == nullptr) function = egl.find<void*(CL_API_CALL*)(const char*)>("eglGetProcAddress")(name);
    if (function == nullptr) fail("the EGL library lacks {}", name);
    return reinterpret_cast<Result(CL_API_CALL*)(Arguments...)>(function)(arguments...);
}

void* current_context() {
    void* const context = gl<void*>("eglGetCurrentContext");
    if (context == nullptr) refuse("this thread has no current EGL context");
    return context;
}

/// Changes one of GL's settings, and puts it back at the end.
class Setting {
public:
    static Setting texture(unsigned name) { return {"glBindTexture", texture_2d, 0x8069, name}; }
    static Setting read_framebuffer(unsigned name) { return {"glBindFramebuffer", 0x8CA8, 0x8CAA, name}; }
    static Setting row_length(bool of_reads, const ConstView& rows) {
        const unsigned which = of_reads ? 0x0D02 : 0x0CF2;
        return {"glPixelStorei", which, which, static_cast<unsigned>(rows.pitch() / 4)};
    }
    ~Setting() { set_(target_, before_); }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;

private:
    using Set = void(CL_API_CALL*)(unsigned, unsigned);

    Setting(const char* function, unsigned target, unsigned query, unsigned value)
        : set_(gl<Set>("eglGetProcAddress", function)), target_(target) {
        gl("glGetIntegerv", query, &before_);
        set_(target, value);
    }

    Set set_;
    unsigned target_;
    unsigned before_ = 0;
};

/// A new texture or framebuffer.
std::shared_ptr<const unsigned> new_object(const char* make, const char* destroy) {
    unsigned name = 0;
    gl(make, 1, &name);
    return {new unsigned(name), [destroy](const unsigned* held) {
                gl(destroy, 1, held);
                delete held;
            }};
}

Image read_pixels(const Importer& device, unsigned texture, Size size) {
    constexpr unsigned read_framebuffer = 0x8CA8, first_colour = 0x8CE0, complete = 0x8CD5;
    const auto framebuffer = new_object("glGenFramebuffers", "glDeleteFramebuffers");
    const Setting bound = Setting::read_framebuffer(*framebuffer);
    gl("glFramebufferTexture2D", read_framebuffer, first_colour, texture_2d, texture, 0);
    if (gl<unsigned>("glCheckFramebufferStatus", read_framebuffer) != complete)
        refuse("OpenGL cannot read {} as a 2-D texture of RGBA", texture);
    const auto read = [&](const View& target) {
        const Setting length = Setting::row_length(true, target);
        gl("glReadPixels", 0, 0, size.width, size.height, rgba, unsigned_byte, target.data);
    };
    return Image::fill(Type::u8, {size.width, size.height, 4}, read, device.context.device());
}

exec::Foreign share_egl_image(const Importer& device, void* display, void* image, cl_mem_flags access) {
    using Create =
        cl_mem(CL_API_CALL*)(cl_context, void*, void*, cl_mem_flags, const std::intptr_t*, cl_int*);
    return exec::texture_in(device.context.pool().borrow(
        runtime::create("import an EGL image", device.function<Create>("clCreateFromEGLImageKHR"),
                        device.context.handle(), display, image, access, nullptr),
        device.options.owner, device.handover("EGLObjectsKHR")));
}

/// The EGL image of a texture of the current context. A texture that has been the source of one can be the
/// source of no other, even once that is destroyed. So each is kept until its texture is deleted.
void* egl_image_of(unsigned texture) {
    constexpr unsigned from_texture = 0x30B1;
    constexpr int bad_access = 0x3002;
    constexpr std::array keeping_pixels{0x30D2, 1, 0x3038};
    static std::mutex mutex;
    static std::map<std::pair<void*, unsigned>, void*> images;
    void *const context = current_context(), *const display = gl<void*>("eglGetCurrentDisplay");
    const std::scoped_lock lock(mutex);
    // The name may have gone to a new texture since, or the texture may have new storage. Only EGL knows.
    void* const made = gl<void*>("eglCreateImageKHR", display, context, from_texture, std::uintptr_t{texture},
                                 keeping_pixels.data());
    const int error = made == nullptr ? gl<int>("eglGetError") : 0;
    std::erase_if(images, [&](const auto& entry) {
        const auto [owner, name] = entry.first;
        const bool is_stale =
            owner == context &&
            (name == texture ? error != bad_access : gl<unsigned char>("glIsTexture", name) == 0);
        if (is_stale) gl<unsigned>("eglDestroyImageKHR", display, entry.second);
        return is_stale;
    });
    if (made != nullptr) images[{context, texture}] = made;
    const auto found = images.find({context, texture});
    if (found != images.end()) return found->second;
    if (error == bad_access)
        fail("the texture {} has an EGL image already, which import_egl_image takes", texture);
    refuse("EGL cannot share {} as a 2-D texture", texture);
}

Resource texture_named(unsigned texture) {
    return {"GL texture", current_context(), texture};
}

std::optional<exec::Foreign> share_texture(const Importer& device, unsigned texture, cl_mem_flags access) {
    // Neither extension waits for GL's work.
    gl("glFinish");
    const auto share = [&]() -> std::optional<exec::Foreign> {
        if (device.was_opened_with(gl_context_property)) {
            using Create = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, unsigned, int, unsigned, cl_int*);
            return exec::texture_in(device.context.pool().borrow(
                runtime::create("import a GL texture", device.function<Create>("clCreateFromGLTexture"),
                                device.context.handle(), access, texture_2d, 0, texture),
                device.options.owner, device.handover("GLObjects")));
        }
        if (!device.has("cl_khr_egl_image")) return std::nullopt;
        return share_egl_image(device, gl<void*>("eglGetCurrentDisplay"), egl_image_of(texture), access);
    };
    return device.try_to_share("a GL texture", "cl_khr_egl_image, or cl_khr_gl_sharing and share_with_egl",
                               share);
}

Image import_sized(const Importer& device, exec::Foreign texture, Size size) {
    if (const Shape& shape = texture.format.shape; shape.width != size.width || shape.height != size.height)
        refuse("the size is {}x{}, but the texture is {}", size.width, size.height, describe(shape));
    return exec::import_from(device.context, std::move(texture));
}

}  // namespace

Image import_egl_image(void* display, void* image, Size size, const Options& options) {
    if (image == nullptr) refuse("the EGL image is null");
    const Importer device(options);
    if (gl<void*>("eglGetCurrentContext") != nullptr) gl("glFinish");
    if (auto shared = device.try_to_share("an EGL image", "cl_khr_egl_image", [&] {
            return device.has("cl_khr_egl_image")
                       ? std::optional(share_egl_image(device, display, image, CL_MEM_READ_ONLY))
                       : std::nullopt;
        }))
        return import_sized(device, std::move(*shared), size);
    current_context();
    const auto texture = new_object("glGenTextures", "glDeleteTextures");
    const Setting bound = Setting::texture(*texture);
    gl("glEGLImageTargetTexture2DOES", texture_2d, image);
    return read_pixels(device, *texture, size);
}

Device share_with_egl(const Device& device) {
    if (!device.info().has_extension("cl_khr_gl_sharing")) return device;
    const auto property = [](const void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
    return Importer({device}).opened_with(
        "share with OpenGL", {gl_context_property, property(current_context()), egl_display_property,
                              property(gl<void*>("eglGetCurrentDisplay"))});
}

Image import_gl_texture(unsigned texture, Size size, const Options& options) {
    const Importer device(options);
    const Resource resource = texture_named(texture);
    if (auto shared = share_texture(device, texture, CL_MEM_READ_ONLY))
        return note_reader(resource, import_sized(device, std::move(*shared), size));
    return read_pixels(device, texture, size);
}

void write_gl_texture(const Image& image, unsigned texture, bool allow_copy) {
    const Shape& shape = image.shape();
    if (image.type() != Type::u8 || shape.channels != 4 || shape.batch != 1)
        refuse("a texture takes one image of u8 RGBA, but this is {}, {}", describe(shape),
               name_of(image.type()));
    const Importer device({image.device(), allow_copy});
    settle_readers(texture_named(texture));
    if (auto shared = share_texture(device, texture, CL_MEM_WRITE_ONLY)) {
        exec::write_into(image, std::move(*shared));
        return device.context.finish();
    }
    image.view([&](const ConstView& source) {
        const Setting bound = Setting::texture(texture), length = Setting::row_length(false, source);
        gl("glTexSubImage2D", texture_2d, 0, 0, 0, static_cast<int>(shape.width),
           static_cast<int>(shape.height), rgba, unsigned_byte, source.data);
        if (const auto error = gl<unsigned>("glGetError"); error != 0)
            refuse("OpenGL cannot write an image of {} to the texture {}: error {:#x}", describe(shape),
                   texture, error);
    });
}

}  // namespace cloom::external
