#pragma once

#include "detail/routines.hpp"
#include "nn_primitives.hpp"

namespace cloom::nn {

/// Where and how this thread's tensors are stored, for as long as it lives.
class Target {
public:
    /// It takes the device of `like`.
    explicit Target(const Image& like, Precision precision = Precision::f32);
    ~Target();
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;

    static const Device& device() { return current->device_; }
    static bool is_cpu() { return current->limits_.is_cpu; }
    /// The type in which the device holds a tensor of this type.
    static Type stored(Type type);

private:
    static thread_local const Target* current;

    Device device_;
    DeviceLimits limits_;
    Precision precision_;
    const Target* outer_;
};

/// What OpenCL C calls the type in which kernels compute on a sample.
std::string_view register_name(Type type);

/// The launch of a kernel that goes through the rows of an array with the `FOR_OWN_RUNS` of runs.cl.
struct Runs {
    /// `taps` is what the kernel reads for one sample of the array.
    explicit Runs(Size size, double taps = 1);

    /// The runs that each work-item takes.
    int each;
    detail::Grid grid;
};

/// A node for such kernels. `Entry` is the type in which they compute on the samples of `like`, unless you
/// say.
detail::WholeKernel kernels_on(const Image& like, std::string_view file, std::string_view defines = "",
                               std::string_view entry = "");

Size size_of_rows(const Image& rows);

}  // namespace cloom::nn
