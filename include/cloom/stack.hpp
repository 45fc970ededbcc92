#pragma once

#include <cloom/ops.hpp>

#include <array>
#include <vector>

namespace cloom {

/// How `stack_resized` treats each picture.
struct StackOptions {
    /// linear, cubic, lanczos or area.
    Interpolation interpolation = Interpolation::linear;
    /// For each picture, the x, y, width and height of the part to take. If there are none, all are whole.
    std::vector<std::array<int, 4>> boxes = {};
    /// For each picture, whether to mirror it from left to right. If there are none, none is.
    std::vector<bool> flips = {};
};

/// One batch of pictures that have any sizes, each resized as by `resize` with `antialias`, in one launch.
/// They must be all u8 or all f32, with the same channels.
CLOOM_API Image stack_resized(const std::vector<Image>& pictures, Size size,
                              const StackOptions& options = {});

/// The same for pictures in host memory. Only the boxes are copied, in one transfer.
CLOOM_API Image stack_resized(const std::vector<ConstView>& pictures, Size size,
                              const StackOptions& options = {}, const Device& device = {});

}  // namespace cloom
