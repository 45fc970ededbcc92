#pragma once

#include "plan/slices.hpp"
#include "record/work.hpp"

namespace cloom::exec {

/// The rows of a value that a kernel finds in one buffer.
struct Held {
    cl_mem buffer = nullptr;
    /// Counted over the batch.
    std::int64_t first = 0;
    std::int64_t count = 0;
    /// Owns `buffer`, if the rows had to be brought together from several bands.
    runtime::Buffer copy = {};
};

/// Cuts a banded group's work into slices for which each value takes one buffer.
class Slicer {
public:
    /// The group's outputs must have their storage.
    Slicer(const plan::Group& group, const Work& work, runtime::Context& context);

    using Visit = std::function<void(std::int64_t image, plan::Rows slice, std::map<int, Held> held)>;

    /// Goes through the slices of each image, and queues the copies that one takes before it is visited.
    /// Throws, with the step's name, if not even one row can be a slice.
    void for_each_slice(const Visit& visit) const;

private:
    plan::Rows slice_from(std::int64_t image, std::int64_t first) const;
    std::map<int, Held> hold(std::int64_t image, plan::Rows slice) const;
    const Storage& storage(int value) const { return work_.results[value]->storage; }
    std::int64_t height(int value) const { return work_.graph.values[value].format.shape.height; }
    plan::Rows rows_of(int value, plan::Rows slice) const;
    bool lies_in_a_band(int value, std::int64_t image, plan::Rows rows) const;
    bool fits(std::int64_t image, plan::Rows slice, bool may_copy) const;
    [[noreturn]] void refuse_step(std::string_view reason) const;

    const plan::Group& group_;
    const Work& work_;
    runtime::Context& context_;
    /// The inputs and outputs that go by rows, and the tables and statistics, which are needed whole.
    std::vector<int> sliced_;
    std::vector<int> whole_;
};

}  // namespace cloom::exec
