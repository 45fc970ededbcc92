#include "api/foreign.hpp"
#include "api/operators/recipe.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "memory/transfer.hpp"
#include "record/engine.hpp"

namespace cloom {
namespace {

using exec::Handles;

/// Gives `use` the samples of an image that is computed or blank: in place where the host can reach them as
/// one block, and else by way of a copy.
void access(const Image& image, runtime::Access how, const std::function<void(const View&)>& use) {
    runtime::Context& context = *Handles::node(image).context;
    const exec::Storage& storage = Handles::result(image).storage;
    View view{nullptr, image.type(), image.shape()};
    if (is_empty_list(view.shape)) return use(view);
    const std::size_t bytes = storage.bytes() - storage.pitch() + view.row_bytes();
    const auto use_rows = [&](void* data) { use({data, view.type, view.shape, storage.pitch()}); };
    if (context.hardware().info.shares_host_memory && !storage.is_banded())
        return runtime::with_mapped(context, storage.band(), bytes, how, use_rows);
    if (bytes <= runtime::Staging::largest_block && !storage.is_banded())
        return runtime::with_pinned(context, storage.band(), bytes, how, use_rows);
    const auto samples = std::make_unique_for_overwrite<std::byte[]>(
        static_cast<std::size_t>(view.shape.samples()) * size_of(view.type));
    view.data = samples.get();
    if (how == runtime::Access::read) storage.download(context, view);
    use(view);
    if (how == runtime::Access::write) storage.upload(context, view);
}

/// Fills a blank image that is small enough for the host to hold. False for any other.
bool fill_on_the_host(const Image& image, const std::function<void(const View&)>& write) {
    exec::Storage& storage = Handles::result(image).storage;
    if (storage.rows() == 0 || storage.bytes() > exec::Storage::most_held_bytes) return false;
    std::vector<std::byte> rows(static_cast<std::size_t>(image.shape().samples()) * size_of(image.type()));
    write({rows.data(), image.type(), image.shape()});
    storage.hold(std::move(rows));
    return true;
}

/// Computes the image, and gives its samples if the host still holds them.
exec::Storage::HeldRows held_rows(const Image& image) {
    exec::Engine& engine = exec::Engine::of(*Handles::node(image).context);
    engine.evaluate({&image, 1}, {.wait = false});
    return engine.held_rows(image);
}

}  // namespace

Image exec::image_of(Type type, const Shape& shape, runtime::Context& context, Storage storage) {
    auto node = std::make_shared<Node>();
    node->context = &context;
    node->is_foreign = storage.holder() != graph::Holder::own;
    node->is_irregular = node->is_foreign || !storage.is_aligned();
    node->results.emplace_back(graph::Format{type, shape}).storage = std::move(storage);
    return Handles::image(std::move(node), 0);
}

void exec::put_on_device(const Image& image) {
    Engine& engine = Engine::of(*Handles::node(image).context);
    engine.evaluate({&image, 1}, {.wait = false});
    engine.send(image);
}

Image exec::computed(const Image& image) {
    check_shape(image.shape());
    Image own = Handles::node(image).is_foreign ? copy_of(image) : image;
    put_on_device(own);
    return own;
}

ConstView exec::checked(const ConstView& view) {
    if (is_empty_list(view.shape)) return view;
    check_shape(view.shape);
    if (view.data == nullptr) refuse("the view has no data");
    if (view.pitch() < view.row_bytes())
        refuse("the row stride is {} bytes, but a row has {}; give it in bytes", view.row_stride,
               view.row_bytes());
    return view;
}

Image exec::blank_image(Type type, const Shape& shape, const Device& device) {
    runtime::Context& context = runtime::Context::of(device);
    if (is_empty_list(shape)) return image_of(type, shape, context, {});
    check_shape(shape);
    return image_of(type, shape, context, {context, {type, shape}});
}

Image::Image(const ConstView& view, const Device& device)
    : Image(exec::blank_image(view.type, exec::checked(view).shape, device)) {
    if (!fill_on_the_host(*this, [&](const View& rows) { runtime::copy_view(view, rows); }))
        Handles::result(*this).storage.upload(*node_->context, view);
}

Image Image::fill(Type type, const Shape& shape, const std::function<void(const View&)>& write,
                  const Device& device) {
    Image image = exec::blank_image(type, shape, device);
    if (!fill_on_the_host(image, write)) access(image, runtime::Access::write, write);
    return image;
}

Image Image::share(const ConstView& view, const std::shared_ptr<const void>& owner, const Device& device) {
    if (is_empty_list(view.shape)) return Image(view, device);
    runtime::Context& context = runtime::Context::of(device);
    return exec::image_of(view.type, view.shape, context, {context, exec::checked(view), owner});
}

Type Image::type() const {
    return Handles::result(*this).format.type;
}

const Shape& Image::shape() const {
    const exec::Result& result = Handles::result(*this);
    if (!result.list) return result.format.shape;
    exec::forget_expansion();
    exec::Engine::of(*node_->context).evaluate({this, 1}, {.wait = false});
    return result.list->shape;
}

Device Image::device() const {
    return node_->context->device();
}

Image Image::to(const Device& other) const {
    std::optional<Image> moved;
    if (other != device()) view([&](const ConstView& samples) { moved.emplace(samples, other); });
    return moved.value_or(*this);
}

void Image::view(const std::function<void(const ConstView&)>& look) const {
    if (const auto rows = held_rows(*this)) return look({rows->data(), type(), shape()});
    access(is_empty_list(shape()) ? *this : exec::computed(*this), runtime::Access::read, look);
}

void exec::check_target(const Image& image, const View& target) {
    if (target.type != image.type() || target.shape != image.shape()) {
        refuse("cannot read an image of {}, {} into memory of {}, {}", describe(image.shape()),
               name_of(image.type()), describe(target.shape), name_of(target.type));
    }
    checked(target);
}

void Image::read(const View& target) const {
    exec::check_target(*this, target);
    if (is_empty_list(shape())) return;
    if (const auto rows = held_rows(*this))
        return runtime::copy_view({rows->data(), type(), shape()}, target);
    Handles::result(exec::computed(*this)).storage.download(*node_->context, target);
}

}  // namespace cloom
