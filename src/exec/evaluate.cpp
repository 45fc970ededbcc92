// The public functions that hand images to their device's engine.
#include "base/fail.hpp"
#include "exec/engine.hpp"
#include "runtime/counts.hpp"

namespace cloom {
namespace {

exec::Engine& engine_for(const std::vector<Image>& images) {
    const Device device = images.front().device();
    for (const Image& image : images) {
        if (image.device() != device)
            refuse("images that are evaluated together must be on one device, but these are on {} and {}",
                   device.info().name, image.device().info().name);
    }
    return exec::Engine::of(runtime::Context::of(device));
}

}  // namespace

void evaluate(const std::vector<Image>& images, const EvaluateOptions& options) {
    if (!images.empty()) engine_for(images).evaluate(images, options);
}

std::vector<KernelReport> explain(const std::vector<Image>& images, const EvaluateOptions& options) {
    return images.empty() ? std::vector<KernelReport>() : engine_for(images).explain(images, options);
}

std::vector<KernelReport> profile(const std::vector<Image>& images, const EvaluateOptions& options) {
    std::vector<KernelReport> reports;
    if (!images.empty()) engine_for(images).evaluate(images, options, &reports);
    return reports;
}

Counters counters() {
    const runtime::Counts& counts = runtime::counts;
    return {counts.plans_made,       counts.programs_built,    counts.programs_loaded,
            counts.kernels_launched, counts.buffers_allocated, counts.buffers_in_use};
}

std::string_view version() {
    return CLOOM_VERSION;
}

}  // namespace cloom
