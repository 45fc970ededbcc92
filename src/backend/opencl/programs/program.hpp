#pragma once

#include "backend/opencl/trace.hpp"

#include <cloom/error.hpp>

#include <functional>
#include <span>

namespace cloom::runtime {

/// The driver's compiler refused the source. `what()` is its log.
class BuildError : public Error {
public:
    using Error::Error;
};

struct BuildRequest {
    std::string_view source;
    std::string options;
    /// For traces.
    std::string name;
    /// Gives text to keep beside the binary, for what a driver tells only of a program built from source.
    std::function<std::string(cl_program)> describe = {};
    /// cloom wrote the source, so its options define no macro and its functions are all overloads.
    bool is_generated = false;
};

struct BuiltProgram {
    Owned<cl_program> handle;
    std::string description;
};

/// Takes the program from the cache on disk, or else builds it and puts it there.
BuiltProgram build_program(Context& context, const BuildRequest& request);

/// An entry point of a program. It holds its arguments, so one thread at a time may use it.
class Kernel {
public:
    Kernel(Context& context, cl_program program, const std::string& name);

    /// The largest work-group that it can run in.
    std::size_t largest_group() const { return largest_group_; }

    /// If the argument has a `name`, a wrong size is the user's mistake.
    void set_bytes(std::size_t index, const void* bytes, std::size_t size, std::string_view name = "") const;

    template <class T>
    void set(std::size_t index, const T& value) const {
        set_bytes(index, static_cast<const void*>(&value), sizeof(T));
    }

    /// Queues it.
    Command launch(std::span<const std::size_t> range, std::span<const std::size_t> group,
                   const std::size_t* offset = nullptr, bool timed = false) const;

    cl_kernel handle() const { return kernel_.get(); }

    /// The recorded launch whose values it holds as its arguments; 0 for none.
    mutable std::uint64_t values_of = 0;

private:
    Context* context_;
    Owned<cl_kernel> kernel_;
    std::size_t largest_group_;
};

}  // namespace cloom::runtime
