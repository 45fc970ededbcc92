#include "record/counts.hpp"

#include "base/fail.hpp"
#include "memory/transfer.hpp"

#include <algorithm>

namespace cloom::exec {

void ListCounts::start(runtime::Context& context, std::size_t counts) {
    context_ = &context;
    used_ = 0;
    unsettled_.clear();
    host_.assign(counts, 0);
    if (counts == 0) return;
    buffer_ = context.pool().allocate(counts * sizeof(int));
    runtime::clear(context, buffer_.handle(), counts * sizeof(int));
}

int ListCounts::add(const graph::Routine& routine, std::size_t array, std::int64_t rows,
                    std::string_view step) {
    unsettled_.push_back({&routine, array, used_, rows, step});
    return std::exchange(used_, used_ + static_cast<int>(routine.arrays[array].format.shape.batch));
}

int ListCounts::add_known(std::span<const int> lengths) {
    if (!unsettled_.empty()) runtime::download(*context_, buffer_, host_view().row_bytes(), host_view());
    std::ranges::copy(lengths, host_.begin() + used_);
    runtime::upload(*context_, host_view(), buffer_, host_view().row_bytes());
    return std::exchange(used_, used_ + static_cast<int>(lengths.size()));
}

bool ListCounts::settle() {
    if (unsettled_.empty()) return true;
    runtime::download(*context_, buffer_, host_view().row_bytes(), host_view());
    bool fits = true;
    for (const Unsettled& list : unsettled_) {
        const graph::Array& array = list.routine->arrays[list.array];
        const std::int64_t longest = std::ranges::max(lengths(list.counter, array.format.shape.batch));
        if (!array.refusal.empty()) {
            // After a list that was cut short, it may be false.
            if (longest > 0 && fits) refuse("{}: {}", list.step, array.refusal);
        } else if (longest > list.rows) {
            // The next frame of a video may have a few more.
            list.routine->room[list.array] = std::max(list.routine->room[list.array], longest + longest / 4);
            fits = false;
        }
    }
    unsettled_.clear();
    return fits;
}

}  // namespace cloom::exec
