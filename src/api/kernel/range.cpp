#include "api/kernel/range.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace cloom::kernel {
namespace {

using Sizes = std::vector<std::size_t>;

constexpr std::size_t preferred_group = 256;
constexpr double most_items = 0x1p40;

std::string spelled(const Sizes& sizes) {
    return fmt::to_string(fmt::join(sizes, "x"));
}

double product(const Sizes& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), 1.0,
                           [](double all, std::size_t size) { return all * static_cast<double>(size); });
}

Sizes pixels_of(const Shape& shape) {
    Sizes sizes{static_cast<std::size_t>(shape.width), static_cast<std::size_t>(shape.height),
                static_cast<std::size_t>(shape.batch)};
    while (sizes.size() > 1 && sizes.back() == 1) sizes.pop_back();
    return sizes;
}

Sizes dividing_group(const Sizes& items, std::size_t room, const Sizes& sides) {
    Sizes group;
    for (std::size_t axis = 0; axis < items.size(); ++axis) {
        std::size_t side = std::min(room, sides.at(axis));
        while (items[axis] % side != 0) --side;
        group.push_back(side);
        room /= side;
    }
    return group;
}

/// Empty if the kernel has no `reqd_work_group_size`.
Sizes required_group(const Program& program, std::size_t axes) {
    const auto sides = runtime::query<std::array<std::size_t, 3>>(
        runtime::cl().GetKernelWorkGroupInfo, program.entry.handle(), program.context.hardware().device,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    Sizes group(sides.begin(), sides.end());
    while (group.size() > axes && group.back() == 1) group.pop_back();
    return sides[0] == 0 ? Sizes() : group;
}

}  // namespace

std::size_t Range::count() const {
    return static_cast<std::size_t>(product(items));
}

Range choose_range(const Program& program, const LaunchOptions& options, const Shape& first_result) {
    const Sizes& sides = program.context.hardware().info.largest_work_group_sides;
    Range range{options.range.empty() ? pixels_of(first_result) : options.range, options.group};
    if (range.items.size() > 3 || product(range.items) == 0 || product(range.items) > most_items)
        refuse("a range has 1 to 3 axes and 1 to 2^40 work-items, but this one is {}", spelled(range.items));
    if (options.range.empty() && range.group.size() <= 3)
        range.items.resize(std::max(range.items.size(), range.group.size()), 1);
    const Sizes required = required_group(program, range.items.size());
    if (range.group.empty()) range.group = required;
    if (!required.empty() && range.group != required)
        refuse("the work-group size is {}, but the kernel requires {}", spelled(range.group),
               spelled(required));
    if (range.group.empty())
        range.group =
            dividing_group(range.items, std::min(preferred_group, program.entry.largest_group()), sides);
    const auto divides = [](std::size_t side, std::size_t items) { return side > 0 && items % side == 0; };
    if (!std::ranges::equal(range.group, range.items, divides))
        refuse("the work-group size {} does not divide the range {}", spelled(range.group),
               spelled(range.items));
    if (product(range.group) > static_cast<double>(program.entry.largest_group()) ||
        !std::equal(range.group.begin(), range.group.end(), sides.begin(), std::less_equal()))
        refuse(
            "the work-group size is {}, but the device runs this kernel in groups of at most {} work-items, "
            "and at most {}",
            spelled(range.group), program.entry.largest_group(), spelled(sides));
    return range;
}

}  // namespace cloom::kernel
