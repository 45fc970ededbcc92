#pragma once

#include "internal/pictures.hpp"

#include <algorithm>

namespace cloom::vision {

/// A node whose kernels are written with planes.cl.
class PlaneKernels : public WholeKernel {
public:
    /// With `has_lanes` off, a work-item takes one pixel on a CPU too.
    PlaneKernels(const Image& like, std::vector<std::string_view> sources, std::string_view defines = "",
                 bool has_lanes = true)
        : WholeKernel(like, after_planes(std::move(sources)), defines) {
        const DeviceLimits limits = limits_for(like);
        is_cpu = limits.is_cpu;
        lanes = is_cpu && has_lanes ? std::clamp(limits.vector_bytes, 16, 64) / 4 : 1;
        define(fmt::format("Scalar=float LANES={}", lanes));
    }

    Array planes(Size size, int count) { return blank(Type::f32, {size.width * count, size.height}); }
    Array zero_planes(Size size, int count) { return zeros(Type::f32, {size.width * count, size.height}); }

    /// For a kernel that starts with `PLACE_LANES`, and reads so many samples for each pixel.
    Grid in_lanes(Size size, double taps = 16) const {
        return {divide_up(size.width, lanes), size.height, taps * lanes};
    }

    bool is_cpu;
    int lanes;

private:
    static std::vector<std::string_view> after_planes(std::vector<std::string_view> sources) {
        sources.insert(sources.begin(), {core_source("lanes.cl"), kernel_source("planes.cl")});
        return sources;
    }
};

}  // namespace cloom::vision
