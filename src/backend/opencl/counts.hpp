#pragma once

#include <atomic>
#include <cstdint>

namespace cloom::runtime {

/// What `counters` reports.
struct Counts {
    std::atomic<std::uint64_t> plans_made;
    std::atomic<std::uint64_t> programs_built;
    std::atomic<std::uint64_t> programs_loaded;
    std::atomic<std::uint64_t> kernels_launched;
    std::atomic<std::uint64_t> buffers_allocated;
    std::atomic<std::uint64_t> buffers_in_use;
};

inline Counts counts;

}  // namespace cloom::runtime
