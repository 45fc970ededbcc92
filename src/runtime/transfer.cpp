#include "runtime/transfer.hpp"

#include "runtime/trace.hpp"

#include <array>

namespace cloom::runtime {
namespace {

template <class Void, class Whole, class ByRows>
void transfer(Context& context, const Buffer& buffer, std::size_t pitch, const BasicView<Void>& view,
              Whole whole, ByRows by_rows) {
    constexpr bool uploads = std::is_const_v<Void>;
    const auto rows = static_cast<std::size_t>(view.shape.height * view.shape.batch);
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{view.row_bytes(), rows, 1};
    Command command(context);
    check(rows == 1 || (pitch == view.row_bytes() && pitch == view.pitch())
              ? whole(context.queue(), buffer.handle(), CL_TRUE, 0, rows * view.row_bytes(), view.data, 0,
                      nullptr, command.event())
              : by_rows(context.queue(), buffer.handle(), CL_TRUE, origin.data(), origin.data(),
                        region.data(), pitch, 0, view.pitch(), 0, view.data, 0, nullptr, command.event()),
          uploads ? "copy an image to the device" : "copy an image from the device");
    command.note("transfer", uploads ? "upload" : "download", rows * view.row_bytes());
}

}  // namespace

void upload(Context& context, const ConstView& source, const Buffer& target, std::size_t pitch) {
    transfer(context, target, pitch, source, cl().EnqueueWriteBuffer, cl().EnqueueWriteBufferRect);
}

void download(Context& context, const Buffer& source, std::size_t pitch, const View& target) {
    transfer(context, source, pitch, target, cl().EnqueueReadBuffer, cl().EnqueueReadBufferRect);
}

void copy_rows(Context& context, Rows source, Rows target, std::size_t row_bytes, std::size_t rows) {
    const std::array<std::size_t, 3> region{row_bytes, rows, 1};
    const std::array<std::size_t, 3> from{0, source.first, 0};
    const std::array<std::size_t, 3> to{0, target.first, 0};
    Command command(context);
    check(cl().EnqueueCopyBufferRect(context.queue(), source.buffer.handle(), target.buffer.handle(),
                                     from.data(), to.data(), region.data(), source.pitch, 0, target.pitch, 0,
                                     0, nullptr, command.event()),
          "copy an image");
    command.note("transfer", "copy", row_bytes * rows);
}

void write_mapped(Context& context, const Buffer& target, std::size_t bytes,
                  const std::function<void(void*)>& write) {
    cl_int status = CL_SUCCESS;
    void* data =
        cl().EnqueueMapBuffer(context.queue(), target.handle(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                              bytes, 0, nullptr, nullptr, &status);
    check(status, "map memory");
    const auto unmap = [&](cl_event* event) {
        return cl().EnqueueUnmapMemObject(context.queue(), target.handle(), data, 0, nullptr, event);
    };
    try {
        write(data);
    } catch (...) {
        unmap(nullptr);
        throw;
    }
    Command command(context);
    check(unmap(command.event()), "unmap memory");
    command.note("transfer", "upload", bytes);
}

void clear(Context& context, const Buffer& target, std::size_t bytes) {
    const cl_uint zero = 0;
    check(cl().EnqueueFillBuffer(context.queue(), target.handle(), &zero, sizeof zero, 0, bytes, 0, nullptr,
                                 nullptr),
          "clear memory");
}

}  // namespace cloom::runtime
