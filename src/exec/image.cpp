#include "base/fail.hpp"
#include "base/shape.hpp"
#include "exec/engine.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>

namespace cloom {
namespace exec {

void check_size(const graph::Format& format, std::size_t pitch, const runtime::Context& context) {
    // Kernels address a buffer with an int, and a tile may start just short of its end.
    const std::uint64_t most =
        std::min<std::uint64_t>(context.limits().largest_allocation, (1U << 31U) - (1U << 20U));
    const Shape& shape = format.shape;
    if (static_cast<double>(pitch) * static_cast<double>(shape.height * shape.batch) <=
        static_cast<double>(most))
        return;
    fail("an image of {}, {} is larger than the {} bytes that one may have on {}", describe(shape),
         name_of(format.type), most, context.hardware().info.name);
}

std::size_t pitch_for(const graph::Format& format) {
    return round_up<std::size_t>(View{nullptr, format.type, format.shape}.row_bytes(), graph::row_alignment);
}

void allocate(Result& result, runtime::Context& context) {
    result.pitch = pitch_for(result.format);
    check_size(result.format, result.pitch, context);
    result.buffer = context.pool().allocate(bytes_of(result));
}

}  // namespace exec

namespace {

using exec::Handles;

std::shared_ptr<exec::Node> source_node(Type type, const Shape& shape, const Device& device) {
    check_shape(shape);
    auto node = std::make_shared<exec::Node>();
    node->context = &runtime::Context::of(device);
    node->results.push_back({{type, shape}});
    return node;
}

ConstView checked(const ConstView& view) {
    check_shape(view.shape);
    if (view.data == nullptr) refuse("the view has no data");
    if (view.pitch() < view.row_bytes())
        refuse("the row stride is {} bytes, but a row has {}; give it in bytes", view.row_stride,
               view.row_bytes());
    return view;
}

}  // namespace

Image exec::blank_image(Type type, const Shape& shape, const Device& device) {
    Image image = Handles::image(source_node(type, shape, device), 0);
    allocate(Handles::result(image), runtime::Context::of(device));
    return image;
}

Image::Image(const ConstView& view, const Device& device)
    : Image(exec::blank_image(view.type, checked(view).shape, device)) {
    const exec::Result& result = Handles::result(*this);
    runtime::upload(*node_->context, view, result.buffer, result.pitch);
}

Image Image::fill(Type type, const Shape& shape, const std::function<void(const View&)>& write,
                  const Device& device) {
    Image image = exec::blank_image(type, shape, device);
    const exec::Result& result = Handles::result(image);
    runtime::write_mapped(*image.node_->context, result.buffer, bytes_of(result),
                          [&](void* data) { write({data, type, shape, result.pitch}); });
    return image;
}

Image Image::share(const ConstView& view, std::shared_ptr<const void> owner, const Device& device) {
    Image image(source_node(view.type, checked(view).shape, device), 0);
    runtime::Context& context = *image.node_->context;
    exec::Result& result = Handles::result(image);
    const std::uintptr_t address_bits = reinterpret_cast<std::uintptr_t>(view.data) | view.pitch();
    if (address_bits % size_of(view.type) != 0)
        refuse("shared rows of {} must start at multiples of {} bytes; copy the image instead",
               name_of(view.type), size_of(view.type));
    result.pitch = view.pitch();
    exec::check_size(result.format, result.pitch, context);
    // The last row ends with its samples, so there may be no padding to read.
    result.aligned = address_bits % graph::row_alignment == 0 && view.pitch() == view.row_bytes();
    result.buffer = context.pool().share(view.data, bytes_of(result) - (view.pitch() - view.row_bytes()),
                                         std::move(owner));
    return image;
}

Type Image::type() const {
    return Handles::result(*this).format.type;
}

const Shape& Image::shape() const {
    return Handles::result(*this).format.shape;
}

Device Image::device() const {
    return node_->context->device();
}

void Image::read(const View& target) const {
    if (target.type != type() || target.shape != shape()) {
        refuse("cannot read an image of {}, {} into memory of {}, {}", describe(shape()), name_of(type()),
               describe(target.shape), name_of(target.type));
    }
    checked(target);
    exec::Engine::of(*node_->context).evaluate({this, 1}, {.wait = false});
    const exec::Result& result = Handles::result(*this);
    runtime::download(*node_->context, result.buffer, result.pitch, target);
}

}  // namespace cloom
