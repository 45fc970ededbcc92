#pragma once

#include <cloom/image.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cloom {

/// One kernel of a plan, or a step on the host. The texts are for people, and may change between releases.
struct KernelReport {
    std::string name;
    /// The operators that it runs, in order.
    std::vector<std::string> steps;
    /// How the work is laid out on the device; for a step on the host, its transfers.
    std::string schedule;
    /// Why it is not fused with the kernel that reads its result; empty if none does.
    std::string split_reason;
    std::string source;
    /// Bytes of the images that it reads and writes.
    std::uint64_t bytes = 0;
    /// Time on the device. Only `profile` sets it.
    double microseconds = 0;
};

/// The kernels that `evaluate` would run. Builds and runs nothing.
CLOOM_API std::vector<KernelReport> explain(const std::vector<Image>& images,
                                            const EvaluateOptions& options = {});

/// Evaluates the images and times each kernel.
CLOOM_API std::vector<KernelReport> profile(const std::vector<Image>& images,
                                            const EvaluateOptions& options = {});

/// How many columns and rows around each pixel the lazy `results` read of the `inputs`. Tiles that overlap by
/// so much give the same bits as the whole. Throws `UsageError`, with the reason, if no overlap does.
CLOOM_API Size overlap(const std::vector<Image>& results, const std::vector<Image>& inputs);

/// Something that took time, on the host or on a device.
struct TraceEvent {
    /// "build", "transfer" or "kernel".
    std::string category;
    std::string name;
    /// Empty for work on the host.
    std::string device;
    /// Since the trace began.
    double start_microseconds = 0;
    double microseconds = 0;
    std::uint64_t bytes = 0;
};

/// Runs `work`, and gives what the library did meanwhile, on any thread. Traces cannot overlap.
CLOOM_API std::vector<TraceEvent> trace(const std::function<void()>& work);

/// What the library has done in this process, on all devices.
struct Counters {
    std::uint64_t plans_made = 0;
    std::uint64_t programs_built = 0;   ///< compiled from source
    std::uint64_t programs_loaded = 0;  ///< taken from the cache on disk
    std::uint64_t kernels_launched = 0;
    std::uint64_t buffers_allocated = 0;  ///< asked of the driver, because the pool had none
    std::uint64_t buffers_in_use = 0;     ///< held by images now
};

/// The counts as they stand now.
CLOOM_API Counters counters();

/// The library's version, such as "0.1.0".
CLOOM_API std::string_view version();

}  // namespace cloom
