#pragma once

#include "runtime/context.hpp"

#include <cloom/error.hpp>

#include <span>

namespace cloom::runtime {

/// The driver's compiler refused the source. `what()` is its log.
class BuildError : public Error {
public:
    using Error::Error;
};

/// Takes the program from the cache on disk, or else builds it and puts it there.
Owned<cl_program> build_program(Context& context, const std::string& source, std::string options);

/// An entry point of a program. It holds its arguments, so one thread at a time may use it.
class Kernel {
public:
    Kernel(Context& context, cl_program program, const std::string& name);

    /// The largest work-group that it can run in.
    std::size_t largest_group() const { return largest_group_; }

    void set_bytes(std::size_t index, const void* bytes, std::size_t size) const;

    template <class T>
    void set(std::size_t index, const T& value) const {
        set_bytes(index, static_cast<const void*>(&value), sizeof(T));
    }

    /// Queues it. The event is only made if `timed`.
    Owned<cl_event> launch(std::span<const std::size_t> range, std::span<const std::size_t> group,
                           bool timed) const;

private:
    Context* context_;
    Owned<cl_kernel> kernel_;
    std::size_t largest_group_;
};

/// Waits for the event, and gives the time that its command took on the device.
double microseconds_of(cl_event event);

}  // namespace cloom::runtime
