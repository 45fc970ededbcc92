#pragma once

#include "stitching/internal/surface.hpp"

namespace cloom::vision {

/// Pictures with their cameras, on one surface. Its size depends on what they show, so making it waits for
/// the device.
struct Panorama {
    struct View {
        Image picture;
        Camera camera;
        Region region;
    };

    /// It estimates the cameras unless they are given, and then names on standard error each picture that it
    /// leaves out.
    Panorama(const char* operator_name, const std::vector<Image>& pictures, Projection projection,
             const std::optional<ImageOrNumbers>& cameras);

    std::vector<View> views;
    /// The median of the focal lengths, at which the pictures keep about their size.
    double scale = 0;
    Region canvas{};
};

}  // namespace cloom::vision
