#pragma once

#include "backend/opencl/programs/program.hpp"

#include <array>
#include <vector>

namespace cloom::exec {

/// One launch with all its arguments and sizes worked out. Only the buffers may differ from run to run.
class RecordedLaunch {
public:
    using Sizes = std::array<std::size_t, 3>;

    /// The kernel must outlive it.
    explicit RecordedLaunch(const runtime::Kernel& kernel);

    // Each adds the next argument. A buffer is an index into what `replay` gets.
    void add_buffer(std::size_t index) { arguments_.push_back({.buffer = index}); }
    void add_local(std::size_t bytes) { arguments_.push_back({.local_bytes = bytes}); }
    /// `name` is for the message that a value of the wrong size gets.
    void add_bytes(std::string bytes, std::string name = "");
    template <class... Numbers>
    void add_ints(Numbers... numbers) {
        const std::array ints{static_cast<cl_int>(numbers)...};
        add_bytes({reinterpret_cast<const char*>(ints.data()), sizeof ints});
    }

    /// The work-items from `first` up to `last`, in commands of at most `piece` along each of `axes`.
    void cover(std::size_t axes, Sizes first, Sizes last, Sizes group, Sizes piece);

    /// Queues it. With `timed`, adds each command to that.
    void replay(runtime::Context& context, std::span<const cl_mem> buffers,
                std::vector<runtime::Command>* timed) const;

private:
    struct Argument {
        std::size_t buffer = SIZE_MAX;
        std::size_t local_bytes = 0;
        std::string bytes = {};
        std::string name = {};
    };
    struct Piece {
        Sizes offset;
        Sizes range;
    };

    const runtime::Kernel* kernel_;
    std::uint64_t id_;
    std::vector<Argument> arguments_;
    std::size_t axes_ = 1;
    Sizes group_{};
    std::vector<Piece> pieces_;
};

}  // namespace cloom::exec
