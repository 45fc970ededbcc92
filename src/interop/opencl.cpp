#include <cloom/opencl.hpp>

#include "api/foreign.hpp"
#include "api/image.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "memory/side_queue.hpp"
#include "record/engine.hpp"

namespace cloom::opencl {

namespace {

using runtime::cl;
using runtime::Context;

runtime::Buffer retained(Context& context, cl_mem memory, bool written,
                         const std::shared_ptr<const void>& owner = {}) {
    if (memory == nullptr) refuse("the memory object is null");
    if (runtime::query<cl_context>(cl().GetMemObjectInfo, memory, CL_MEM_CONTEXT) != context.handle())
        refuse(
            "the memory object is of another OpenCL context than the one in which cloom uses {}; use the "
            "device that opencl::adopt gives for its queue",
            context.hardware().info.name);
    const auto flags = runtime::query<cl_mem_flags>(cl().GetMemObjectInfo, memory, CL_MEM_FLAGS);
    if ((flags & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0)
        refuse("kernels may only {} the memory object", written ? "read" : "write");
    runtime::check(cl().RetainMemObject(memory), "retain memory");
    return context.pool().borrow(runtime::Owned<cl_mem>(memory), owner);
}

exec::Foreign rows_in(Context& context, const Buffer& rows, bool written,
                      const std::shared_ptr<const void>& owner = {}) {
    check_shape(rows.shape);
    runtime::Buffer memory = retained(context, rows.memory, written, owner);
    if (runtime::query<cl_mem_object_type>(cl().GetMemObjectInfo, rows.memory, CL_MEM_TYPE) !=
        CL_MEM_OBJECT_BUFFER)
        refuse("the memory object is not a buffer; for an OpenCL image, use import_image or write_image");
    const graph::Format format{rows.type, rows.shape};
    return {format, exec::Storage::in_buffer(context, std::move(memory), format, rows.offset, rows.row_stride,
                                             written)};
}

}  // namespace

Handles handles(const Device& device) {
    Context& context = Context::of(device);
    return {context.hardware().platform, context.hardware().device, context.handle(), context.queue()};
}

Device adopt(cl_command_queue queue) {
    if (queue == nullptr) refuse("the queue is null");
    return Context::in_queue(queue).device();
}

void order(cl_command_queue earlier, cl_command_queue later) {
    if (earlier != later) runtime::follow(later, runtime::mark(earlier));
}

Image import_buffer(const Buffer& source, const Device& device, const std::shared_ptr<const void>& owner) {
    Context& context = Context::of(device);
    return exec::import_from(context, rows_in(context, source, false, owner));
}

Image import_image(cl_mem source, const Device& device, const std::shared_ptr<const void>& owner) {
    Context& context = Context::of(device);
    return exec::import_from(context, exec::texture_in(retained(context, source, false, owner)));
}

Buffer export_buffer(const Image& image) {
    check_shape(image.shape());
    exec::put_on_device(image);
    const exec::Storage& storage = exec::Handles::result(image).storage;
    if (storage.is_banded())
        refuse("an image of {} lies in several buffers, so it cannot be exported", describe(image.shape()));
    return {storage.band().handle(), image.type(), image.shape(), storage.pitch(), storage.offset()};
}

void write_buffer(const Image& image, const Buffer& target) {
    exec::write_into(image, rows_in(Context::of(image.device()), target, true));
}

void write_image(const Image& image, cl_mem target) {
    exec::write_into(image, exec::texture_in(retained(Context::of(image.device()), target, true)));
}

}  // namespace cloom::opencl
