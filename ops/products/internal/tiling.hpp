#pragma once

#include "base/device_limits.hpp"

#include <cloom/types.hpp>

#include <string>

// How a batch of matrix products is cut into blocks, each of which one work-group computes.
namespace cloom::composite {

struct ProductSize {
    int rows, columns, depth, matrices;
};

struct ProductTiling {
    /// The file with the kernel, and its macros.
    std::string_view source;
    std::string defines;
    /// A block's columns and rows.
    Size side = 1;
    int group_size = 1;
    std::size_t workspace_bytes = 0;
    /// If the blocks are too few to fill the device, the depth is split into parts of this many steps.
    int part_depth = 0;
};

/// The entries of an operand that a work-item moves together; 0 on a CPU, which does not use runs.cl.
int run_length(Type entry, const DeviceLimits& limits);

/// `is_integrated` is for a GPU that shares the host's memory.
ProductTiling choose_product_tiling(const ProductSize& size, Type entry, const DeviceLimits& limits,
                                    bool is_integrated);

std::int64_t count_blocks(const ProductSize& size, Size side);

}  // namespace cloom::composite
