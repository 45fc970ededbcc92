#pragma once

#include <cstddef>
#include <cstdint>

#include "base/tuning.hpp"

namespace cloom {

/// The size of the zeros that each device keeps for kernels to count in.
inline constexpr std::size_t zeros_bytes = std::size_t{256} << 10U;

/// All that the planner knows of a device, so that a plan can be made and tested without one.
struct DeviceLimits {
    bool is_cpu = false;
    int compute_units = 1;
    std::size_t work_group_size = 256;
    /// The width of a CPU's vector registers.
    int vector_bytes = 16;
    std::size_t argument_bytes = 1024;
    std::uint64_t local_memory_bytes = 32768;
    std::uint64_t largest_allocation = std::uint64_t{1} << 30U;
    bool has_f64 = false;
    bool has_i64 = true;
    /// NVIDIA's major compute capability; 0 for any other device.
    int nvidia_generation = 0;
    bool keeps_programs_small = false;
    /// The body of a kernel that runs in work-groups of one goes into a function, as outlined.cl explains.
    bool outlines_kernels = false;
    Tuning tuning = {};
};

}  // namespace cloom
