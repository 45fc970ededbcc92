#include "record/launch.hpp"

#include <algorithm>
#include <atomic>

namespace cloom::exec {

RecordedLaunch::RecordedLaunch(const runtime::Kernel& kernel) : kernel_(&kernel) {
    static std::atomic<std::uint64_t> last_id = 0;
    id_ = ++last_id;
}

void RecordedLaunch::add_bytes(std::string bytes, std::string name) {
    arguments_.push_back({.bytes = std::move(bytes), .name = std::move(name)});
}

void RecordedLaunch::cover(std::size_t axes, Sizes first, Sizes last, Sizes group, Sizes piece) {
    axes_ = axes;
    group_ = group;
    for (std::size_t z = first[2]; z < last[2]; z += piece[2]) {
        for (std::size_t y = first[1]; y < last[1]; y += piece[1]) {
            for (std::size_t x = first[0]; x < last[0]; x += piece[0])
                pieces_.push_back({{x, y, z},
                                   {std::min(piece[0], last[0] - x), std::min(piece[1], last[1] - y),
                                    std::min(piece[2], last[2] - z)}});
        }
    }
}

void RecordedLaunch::replay(runtime::Context& context, std::span<const cl_mem> buffers,
                            std::vector<runtime::Command>* timed) const {
    // A kernel keeps its arguments. A buffer is set every time, since a new one may have an old one's handle.
    const bool has_values = std::exchange(kernel_->values_of, 0) == id_;
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
        const Argument& argument = arguments_[i];
        if (argument.buffer != SIZE_MAX) {
            kernel_->set(i, buffers[argument.buffer]);
        } else if (argument.local_bytes > 0) {
            kernel_->set_bytes(i, nullptr, argument.local_bytes);
        } else if (!has_values) {
            kernel_->set_bytes(i, argument.bytes.data(), argument.bytes.size(), argument.name);
        }
    }
    kernel_->values_of = id_;
    for (const Piece& piece : pieces_) {
        // Commands that reach the driver together count as one to a watchdog.
        if (&piece != pieces_.data()) context.flush();
        runtime::Command command = kernel_->launch(std::span(piece.range).first(axes_), group_,
                                                   piece.offset.data(), timed != nullptr);
        if (timed != nullptr) timed->push_back(std::move(command));
    }
}

}  // namespace cloom::exec
