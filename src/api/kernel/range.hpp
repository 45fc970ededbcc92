#pragma once

#include "api/kernel/program.hpp"

namespace cloom::kernel {

struct Range {
    std::vector<std::size_t> items;
    std::vector<std::size_t> group;

    std::size_t count() const;
};

/// The range that was asked for, or one over `first_result`, with a work-group size that divides it. Rounding
/// the range up would give the kernel work-items that it does not expect.
Range choose_range(const Program& program, const LaunchOptions& options, const Shape& first_result);

}  // namespace cloom::kernel
