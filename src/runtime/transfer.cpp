#include "runtime/transfer.hpp"

#include <array>

namespace cloom::runtime {
namespace {

template <class Void, class Whole, class ByRows>
cl_int transfer(Context& context, const Buffer& buffer, std::size_t pitch, const BasicView<Void>& view,
                Whole whole, ByRows by_rows) {
    const auto rows = static_cast<std::size_t>(view.shape.height * view.shape.batch);
    if (rows == 1 || (pitch == view.row_bytes() && pitch == view.pitch())) {
        return whole(context.queue(), buffer.handle(), CL_TRUE, 0, rows * view.row_bytes(), view.data, 0,
                     nullptr, nullptr);
    }
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{view.row_bytes(), rows, 1};
    return by_rows(context.queue(), buffer.handle(), CL_TRUE, origin.data(), origin.data(), region.data(),
                   pitch, 0, view.pitch(), 0, view.data, 0, nullptr, nullptr);
}

}  // namespace

void upload(Context& context, const ConstView& source, const Buffer& target, std::size_t pitch) {
    check(transfer(context, target, pitch, source, cl().EnqueueWriteBuffer, cl().EnqueueWriteBufferRect),
          "copy an image to the device");
}

void download(Context& context, const Buffer& source, std::size_t pitch, const View& target) {
    check(transfer(context, source, pitch, target, cl().EnqueueReadBuffer, cl().EnqueueReadBufferRect),
          "copy an image from the device");
}

void write_mapped(Context& context, const Buffer& target, std::size_t bytes,
                  const std::function<void(void*)>& write) {
    cl_int status = CL_SUCCESS;
    void* data =
        cl().EnqueueMapBuffer(context.queue(), target.handle(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                              bytes, 0, nullptr, nullptr, &status);
    check(status, "map memory");
    const auto unmap = [&] {
        return cl().EnqueueUnmapMemObject(context.queue(), target.handle(), data, 0, nullptr, nullptr);
    };
    try {
        write(data);
    } catch (...) {
        unmap();
        throw;
    }
    check(unmap(), "unmap memory");
}

void clear(Context& context, const Buffer& target, std::size_t bytes) {
    const cl_uint zero = 0;
    check(cl().EnqueueFillBuffer(context.queue(), target.handle(), &zero, sizeof zero, 0, bytes, 0, nullptr,
                                 nullptr),
          "clear memory");
}

}  // namespace cloom::runtime
