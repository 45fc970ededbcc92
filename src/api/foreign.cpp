#include "api/foreign.hpp"

#include "api/operators/builtins.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "record/engine.hpp"

#include <algorithm>
#include <map>

namespace cloom::exec {

namespace {

/// The allocation that a sub-buffer, or an image on a buffer, is part of.
cl_mem allocation_of(cl_mem memory) {
    auto* const parent =
        runtime::query<cl_mem>(runtime::cl().GetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent != nullptr ? allocation_of(parent) : memory;
}

bool reads_from(const Image& image, const Storage& target) {
    bool found = false;
    Engine::of(*Handles::node(image).context).inspect({&image, 1}, [&](const Work& work) {
        found = std::ranges::any_of(work.results, [&](const Result* result) {
            return result->storage.holder() != graph::Holder::own &&
                   allocation_of(result->storage.band().handle()) == allocation_of(target.band().handle());
        });
    });
    return found;
}

}  // namespace

Image copy_of(const Image& image) {
    static const auto* const copy = new Operator(builtin_operator("copy"));
    return (*copy)(image);
}

Foreign texture_in(runtime::Buffer texture) {
    static const std::map<cl_channel_order, int> orders{
        {CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}, {CL_BGRA, 4}, {CL_ARGB, 4}};
    static const std::map<cl_channel_type, Type> types{
        {CL_UNORM_INT8, Type::u8},      {CL_UNORM_INT16, Type::u16},    {CL_UNSIGNED_INT8, Type::u8},
        {CL_SIGNED_INT8, Type::i8},     {CL_UNSIGNED_INT16, Type::u16}, {CL_SIGNED_INT16, Type::i16},
        {CL_UNSIGNED_INT32, Type::u32}, {CL_SIGNED_INT32, Type::i32},   {CL_HALF_FLOAT, Type::f16},
        {CL_FLOAT, Type::f32}};
    if (runtime::query<cl_mem_object_type>(runtime::cl().GetMemObjectInfo, texture.handle(), CL_MEM_TYPE) !=
        CL_MEM_OBJECT_IMAGE2D)
        refuse("the memory object is not a 2-D OpenCL image");
    const auto [order, type] =
        runtime::query<cl_image_format>(runtime::cl().GetImageInfo, texture.handle(), CL_IMAGE_FORMAT);
    if (!orders.contains(order) || !types.contains(type))
        refuse(
            "the OpenCL image has the order {:#x} and the type {:#x}; cloom takes R, RG, RGBA, BGRA and "
            "ARGB, "
            "of integers, UNORM_INT8, UNORM_INT16 or floats",
            order, type);
    const auto side = [&](cl_image_info what) {
        return static_cast<std::int64_t>(
            runtime::query<std::size_t>(runtime::cl().GetImageInfo, texture.handle(), what));
    };
    const graph::Format format{types.at(type),
                               {side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), orders.at(order)}};
    return {format,
            Storage::in_texture(std::move(texture), format, type == CL_UNORM_INT8 || type == CL_UNORM_INT16)};
}

Image import_from(runtime::Context& context, Foreign source) {
    const bool is_buffer = source.storage.holder() == graph::Holder::foreign;
    const Image image = image_of(source.format.type, source.format.shape, context, std::move(source.storage));
    return is_buffer ? image : copy_of(image);
}

void check_fits(const Image& image, const graph::Format& target) {
    if (target.type != image.type() || target.shape != image.shape())
        refuse("cannot write an image of {}, {} into memory of {}, {}", describe(image.shape()),
               name_of(image.type()), describe(target.shape), name_of(target.type));
}

void write_into(const Image& image, Foreign target) {
    check_fits(image, target.format);
    Image last = copy_of(image);
    // A kernel would read pixels that it has replaced. The image itself must also keep its own.
    if (reads_from(last, target.storage)) last = copy_of(computed(image));
    // A long chain starts running when it grows.
    if (!Handles::node(last).pending) last = copy_of(last);
    Handles::result(last).storage = std::move(target.storage);
    evaluate({last}, {.wait = false});
}

}  // namespace cloom::exec
