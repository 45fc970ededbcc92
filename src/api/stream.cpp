#include "api/image.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "memory/side_queue.hpp"
#include "memory/transfer.hpp"

#include <cloom/stream.hpp>

#include <cstring>
#include <list>

namespace cloom {
namespace exec {

/// A frame that a side queue may be moving. It is held so that the pool does not hand its buffer on.
struct Passage {
    std::optional<Image> image;
    runtime::Mark done = {};
    std::unique_ptr<runtime::Pinned> host = {};

    const exec::Storage& storage() const { return exec::Handles::result(*image).storage; }
    bool is_one_buffer() const { return !is_empty_list(image->shape()) && !storage().is_banded(); }
    View view(void* data) const { return {data, image->type(), image->shape(), storage().pitch()}; }
    std::size_t span() const { return storage().bytes() - storage().pitch() + view(nullptr).row_bytes(); }
    void make_room(runtime::Context& context) {
        if (!host || host->size() < span()) host = std::make_unique<runtime::Pinned>(context, span());
    }
};

}  // namespace exec

using exec::Passage;

struct Stream::State {
    explicit State(runtime::Context& owner)
        : context(owner), in_place(owner.hardware().info.shares_host_memory), inward(owner), outward(owner) {}

    /// Kernels that are still queued may use a buffer from the pool. One that is taken a frame ahead is free
    /// before the last frame's kernels start, so its upload need not wait for them.
    Passage take_buffer(Type type, const Shape& shape) {
        const auto fresh = [&] {
            return Passage{exec::blank_image(type, shape, context.device()), runtime::mark(context.queue())};
        };
        if (!ahead.image || ahead.image->type() != type || ahead.image->shape().dims() != shape.dims())
            ahead = fresh();
        return std::exchange(ahead, fresh());
    }

    runtime::Context& context;
    bool in_place;
    Passage ahead;
    std::array<Passage, 2> uploads;
    std::mutex mutex;
    std::list<Passage> results;
    std::vector<std::unique_ptr<runtime::Pinned>> spare;
    // Last, so that they finish before the memory goes.
    runtime::SideQueue inward;
    runtime::SideQueue outward;
};

Stream::Stream(const Device& device) : state_(std::make_unique<State>(runtime::Context::of(device))) {}
Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;

Image Stream::upload(Type type, const Shape& shape, const std::function<void(const View&)>& write) {
    State& state = *state_;
    check_shape(shape);
    if (exec::needs_bands({type, shape}, state.context.limits()))
        return Image::fill(type, shape, write, state.context.device());
    const Passage blank = state.take_buffer(type, shape);
    runtime::follow(state.inward.handle(), blank.done);
    if (state.in_place) {
        runtime::with_mapped(
            state.context, blank.storage().band(), blank.span(), runtime::Access::write,
            [&](void* data) { write(blank.view(data)); }, state.inward.handle());
        runtime::follow(state.context.queue(), runtime::mark(state.inward.handle()));
        return *blank.image;
    }
    std::swap(state.uploads[0], state.uploads[1]);
    Passage& upload = state.uploads[0];
    if (upload.done) runtime::wait_for(upload.done);
    upload.image = blank.image;
    upload.make_room(state.context);
    write(upload.view(upload.host->data()));
    upload.done = state.inward.upload(*upload.host, upload.storage().band(), upload.span());
    runtime::follow(state.context.queue(), upload.done);
    return *blank.image;
}

Image Stream::upload(const ConstView& frame) {
    return upload(frame.type, exec::checked(frame).shape,
                  [&](const View& target) { runtime::copy_view(frame, target); });
}

void Stream::push(const Image& result) {
    State& state = *state_;
    if (result.device() != state.context.device())
        refuse("the stream is on {}, but the image is on {}", state.context.hardware().info.name,
               result.device().info().name);
    Passage passage{is_empty_list(result.shape()) ? result : exec::computed(result),
                    runtime::mark(state.context.queue())};
    std::unique_lock lock(state.mutex);
    if (!state.in_place && passage.is_one_buffer()) {
        if (!state.spare.empty()) {
            passage.host = std::move(state.spare.back());
            state.spare.pop_back();
        }
        passage.make_room(state.context);
        runtime::follow(state.outward.handle(), passage.done);
        passage.done = state.outward.download(passage.storage().band(), *passage.host, passage.span());
    }
    state.results.push_back(std::move(passage));
}

std::size_t Stream::size() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->results.size();
}

void Stream::pop(const std::function<void(const ConstView&)>& look) {
    State& state = *state_;
    std::unique_lock lock(state.mutex);
    if (state.results.empty()) refuse("the stream has no result to pop; push one first");
    Passage oldest = std::move(state.results.front());
    state.results.pop_front();
    lock.unlock();
    runtime::wait_for(oldest.done);
    if (!oldest.is_one_buffer()) return oldest.image->view(look);
    if (!oldest.host) {
        runtime::with_mapped(
            state.context, oldest.storage().band(), oldest.span(), runtime::Access::read,
            [&](void* data) { look(oldest.view(data)); }, state.outward.handle());
        return runtime::wait_for(runtime::mark(state.outward.handle()));
    }
    look(oldest.view(oldest.host->data()));
    lock.lock();
    state.spare.push_back(std::move(oldest.host));
}

void Stream::pop(const View& target) {
    if (const std::scoped_lock lock(state_->mutex); !state_->results.empty())
        exec::check_target(*state_->results.front().image, target);
    pop([&](const ConstView& result) { runtime::copy_view(result, target); });
}

}  // namespace cloom
