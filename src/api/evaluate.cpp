// The public functions that hand images to their device's engine.
#include "backend/opencl/counts.hpp"
#include "base/fail.hpp"
#include "plan/overlap.hpp"
#include "record/engine.hpp"

#include <algorithm>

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

Size overlap(const std::vector<Image>& results, const std::vector<Image>& inputs) {
    plan::Overlap found;
    if (results.empty()) return 0;
    engine_for(results).inspect(results, [&](const exec::Work& work) {
        std::vector<bool> tiled;
        for (const exec::Result* result : work.results) {
            tiled.push_back(std::ranges::any_of(
                inputs, [&](const Image& input) { return &exec::Handles::result(input) == result; }));
        }
        found = plan::find_overlap(work.graph, tiled);
        if (found.obstacle >= 0)
            refuse("the pipeline cannot be split into chunks: {} {}", work.nodes[found.obstacle]->step_name,
                   found.reason);
        const auto is_reached = [&](const Image& result) {
            const auto* own = &exec::Handles::result(result);
            return exec::Handles::node(result).pending ||
                   std::ranges::any_of(
                       inputs, [&](const Image& input) { return &exec::Handles::result(input) == own; });
        };
        if (!std::ranges::all_of(results, is_reached))
            refuse("the pipeline cannot be split into chunks: a result is computed already");
    });
    return {found.reach.x, found.reach.y};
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
