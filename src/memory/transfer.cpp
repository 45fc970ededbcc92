#include "memory/transfer.hpp"

#include "backend/opencl/trace.hpp"
#include "base/shape.hpp"
#include "memory/copiers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace cloom::runtime {
namespace {

/// One upload, if the view is constant, or one download.
template <class Void>
class Transfer {
public:
    Transfer(Context& context, const Buffer& buffer, std::size_t pitch, const BasicView<Void>& view)
        : context_(context),
          buffer_(buffer),
          pitch_(pitch),
          view_(view),
          row_bytes_(view.row_bytes()),
          rows_(static_cast<std::size_t>(view.shape.height * view.shape.batch)),
          span_((rows_ - 1) * pitch + row_bytes_) {}

    void run() const {
        if (buffer_.host() != nullptr) {
            context_.finish();
            const Clock::time_point start = Clock::now();
            copy_span(0, span_, buffer_.host());
            trace_host("transfer", name, start, span_);
        } else if (context_.staging().suits(span_)) {
            stage();
        } else if (rows_ == 1 || (pitch_ == row_bytes_ && pitch_ == view_.pitch())) {
            move_span(0, span_, view_.data, CL_TRUE);
        } else if (pitch_ <= short_row_bytes) {
            move_padded();
        } else {
            move_rows();
        }
    }

private:
    /// A driver copies many short rows, as a list has, far more slowly than one long one.
    static constexpr std::size_t short_row_bytes = 128;
    static constexpr bool uploads = std::is_const_v<Void>;
    static constexpr std::string_view name = uploads ? "upload" : "download";
    static constexpr std::string_view action =
        uploads ? "copy an image to the device" : "copy an image from the device";

    template <class Write, class Read>
    static auto pick(Write write, Read read) {
        if constexpr (uploads) {
            return write;
        } else {
            return read;
        }
    }

    void stage() const {
        const auto copy = [&](std::size_t offset, std::size_t bytes, void* pinned) {
            copy_together(bytes, [&](std::size_t first, std::size_t end) {
                copy_span(offset + first, end - first, static_cast<char*>(pinned) + first);
            });
        };
        const auto queue = [&](std::size_t offset, std::size_t bytes, void* pinned) {
            move_span(offset, bytes, pinned, CL_FALSE);
        };
        (context_.staging().*pick(&Staging::upload, &Staging::download))(span_, copy, queue);
    }

    /// Copies between the view and `held`, which stands for the buffer's bytes from `offset` on.
    void copy_span(std::size_t offset, std::size_t bytes, void* held) const {
        for (std::size_t row = offset / pitch_; row * pitch_ < offset + bytes; ++row) {
            const std::size_t start = std::max(offset, row * pitch_);
            const std::size_t end = std::min(offset + bytes, row * pitch_ + row_bytes_);
            if (start >= end) continue;
            char* const ours = static_cast<char*>(held) + (start - offset);
            auto* const theirs = static_cast<std::conditional_t<uploads, const char*, char*>>(view_.data) +
                                 row * view_.pitch() + (start - row * pitch_);
            std::memcpy(pick(ours, theirs), pick(theirs, ours), end - start);
        }
    }

    void move_span(std::size_t offset, std::size_t bytes, Void* host, cl_bool waits) const {
        Command command(context_);
        context_.insist(action, [&] {
            return pick(cl().EnqueueWriteBuffer, cl().EnqueueReadBuffer)(
                context_.queue(), buffer_.handle(), waits, offset, bytes, host, 0, nullptr, command.event());
        });
        command.note("transfer", name, bytes);
    }

    void move_padded() const {
        std::vector<std::byte> padded(span_);
        if (uploads) copy_span(0, span_, padded.data());
        move_span(0, span_, padded.data(), CL_TRUE);
        if (!uploads) copy_span(0, span_, padded.data());
    }

    void move_rows() const {
        const std::array<std::size_t, 3> origin{};
        const std::array<std::size_t, 3> region{row_bytes_, rows_, 1};
        Command command(context_);
        context_.insist(action, [&] {
            return pick(cl().EnqueueWriteBufferRect, cl().EnqueueReadBufferRect)(
                context_.queue(), buffer_.handle(), CL_TRUE, origin.data(), origin.data(), region.data(),
                pitch_, 0, view_.pitch(), 0, view_.data, 0, nullptr, command.event());
        });
        command.note("transfer", name, rows_ * row_bytes_);
    }

    Context& context_;
    const Buffer& buffer_;
    std::size_t pitch_;
    const BasicView<Void>& view_;
    std::size_t row_bytes_;
    std::size_t rows_;
    /// From the first sample in the buffer to the last.
    std::size_t span_;
};

}  // namespace

void upload(Context& context, const ConstView& source, const Buffer& target, std::size_t pitch) {
    Transfer(context, target, pitch, source).run();
}

void download(Context& context, const Buffer& source, std::size_t pitch, const View& target) {
    Transfer(context, source, pitch, target).run();
}

void copy_view(const ConstView& source, const View& target) {
    const auto rows = static_cast<std::size_t>(source.shape.height * source.shape.batch);
    const std::size_t row_bytes = source.row_bytes();
    if (row_bytes == 0) return;
    if (source.pitch() == row_bytes && target.pitch() == row_bytes)
        return copy_together(rows * row_bytes, [&](std::size_t first, std::size_t end) {
            std::memcpy(static_cast<char*>(target.data) + first,
                        static_cast<const char*>(source.data) + first, end - first);
        });
    // A row goes with the stretch in which it starts.
    copy_together(rows * row_bytes, [&](std::size_t first, std::size_t end) {
        for (std::size_t row = divide_up(first, row_bytes); row * row_bytes < end; ++row)
            std::memcpy(static_cast<char*>(target.data) + row * target.pitch(),
                        static_cast<const char*>(source.data) + row * source.pitch(), row_bytes);
    });
}

void copy_rows(Context& context, Rows source, Rows target, std::size_t row_bytes, std::size_t rows) {
    const std::array<std::size_t, 3> region{row_bytes, rows, 1};
    const std::array<std::size_t, 3> from{0, source.first, 0};
    const std::array<std::size_t, 3> to{0, target.first, 0};
    Command command(context);
    context.insist("copy an image", [&] {
        return cl().EnqueueCopyBufferRect(context.queue(), source.buffer.handle(), target.buffer.handle(),
                                          from.data(), to.data(), region.data(), source.pitch, 0,
                                          target.pitch, 0, 0, nullptr, command.event());
    });
    command.note("transfer", "copy", row_bytes * rows);
}

void with_mapped(Context& context, const Buffer& buffer, std::size_t bytes, Access access,
                 const std::function<void(void*)>& use, cl_command_queue side_queue) {
    cl_command_queue queue = side_queue != nullptr ? side_queue : context.queue();
    void* data = buffer.host();
    if (data != nullptr) {
        check(cl().Finish(queue), "run a kernel");
        return use(data);
    }
    context.insist("map memory", [&] {
        cl_int status = CL_SUCCESS;
        data = cl().EnqueueMapBuffer(queue, buffer.handle(), CL_TRUE,
                                     access == Access::read ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                     bytes, 0, nullptr, nullptr, &status);
        return status;
    });
    const auto unmap = [&] {
        return cl().EnqueueUnmapMemObject(queue, buffer.handle(), data, 0, nullptr, nullptr);
    };
    try {
        use(data);
        check(unmap(), "unmap memory");
    } catch (...) {
        // A buffer must not go back to the pool mapped.
        unmap();
        throw;
    }
}

void with_pinned(Context& context, const Buffer& buffer, std::size_t bytes, Access access,
                 const std::function<void(void*)>& use) {
    context.staging().with_block(bytes, [&](void* pinned) {
        if (access == Access::write) {
            context.finish();
            use(pinned);
        }
        Command command(context);
        context.insist("transfer an image", [&] {
            return access == Access::write
                       ? cl().EnqueueWriteBuffer(context.queue(), buffer.handle(), CL_FALSE, 0, bytes, pinned,
                                                 0, nullptr, command.event())
                       : cl().EnqueueReadBuffer(context.queue(), buffer.handle(), CL_TRUE, 0, bytes, pinned,
                                                0, nullptr, command.event());
        });
        command.note("transfer", access == Access::write ? "upload" : "download", bytes);
        if (access == Access::read) use(pinned);
    });
}

void clear(Context& context, cl_mem target, std::size_t bytes) {
    const cl_uint zero = 0;
    context.insist("clear memory", [&] {
        return cl().EnqueueFillBuffer(context.queue(), target, &zero, sizeof zero, 0, bytes, 0, nullptr,
                                      nullptr);
    });
}

}  // namespace cloom::runtime
