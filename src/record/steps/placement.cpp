#include "record/steps/placement.hpp"

#include "base/shape.hpp"
#include "memory/transfer.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::exec {
namespace {

std::size_t rows_in(const graph::Array& array, const Layout& layout) {
    return static_cast<std::size_t>(layout.rows * array.format.shape.batch);
}

class Placer {
public:
    Placer(std::vector<Placement>& placements, const plan::Group& group, Run& run)
        : placements_(placements),
          group_(group),
          run_(run),
          routine_(*run.work.graph.call(group.anchor).routine) {}

    void place(std::size_t index) {
        const graph::Array& array = routine_.arrays[index];
        Placement& placement = placements_[index] = {};
        if (array.fuses) return;
        Result* const result =
            array.slot < 0 ? nullptr : run_.work.results[run_.work.graph.value_at(group_.anchor, array.slot)];
        if (array.is_input) return place_input(array, *result, placement);
        graph::Format format = array.format;
        if (format.shape.height == 0)
            format.shape.height =
                std::max({static_cast<std::int64_t>(std::ceil(resolve(array.rows, placements_))),
                          routine_.room[index], std::int64_t{1}});
        need_one_buffer(format, run_.context.limits());
        placement.layout = {static_cast<std::size_t>(pitch_for(format)), format.shape.height};
        if (format.is_counted)
            placement.layout.counter = run_.counts.add(routine_, index, format.shape.height,
                                                       run_.work.nodes[group_.anchor]->step_name);
        if (result != nullptr) {
            result->storage = {run_.context, format};
            placement.buffer = &result->storage.band();
            if (result->list) result->list->counter = placement.layout.counter;
        }
        if (result == nullptr || has_unwanted_gaps(array, placement.layout)) allocate(array, placement);
        if (array.starts_as_zeros)
            runtime::clear(run_.context, placement.buffer->handle(), bytes_of(array, placement.layout));
        if (array.starts_as >= 0) copy(array, placements_[array.starts_as], placement);
    }

private:
    static bool has_unwanted_gaps(const graph::Array& array, const Layout& layout) {
        return array.is_packed && rows_in(array, layout) > 1 && layout.pitch != array.format.row_bytes();
    }

    /// `runtime::clear` takes whole words, and an empty list needs a buffer too.
    static std::size_t bytes_of(const graph::Array& array, const Layout& layout) {
        return round_up<std::size_t>(std::max<std::size_t>(layout.pitch * rows_in(array, layout), 1), 4);
    }

    void allocate(const graph::Array& array, Placement& placement) const {
        if (array.is_packed) placement.layout.pitch = array.format.row_bytes();
        placement.temporary = run_.context.pool().allocate(bytes_of(array, placement.layout));
        placement.buffer = &placement.temporary;
    }

    void copy(const graph::Array& array, const Placement& source, const Placement& target) const {
        runtime::copy_rows(run_.context, {*source.buffer, source.layout.pitch},
                           {*target.buffer, target.layout.pitch}, array.format.row_bytes(),
                           rows_in(array, target.layout));
    }

    void place_input(const graph::Array& array, const Result& input, Placement& placement) const {
        const Storage& storage = input.storage;
        const std::int64_t batch = array.format.shape.batch;
        placement.layout = {storage.pitch(), storage.rows() / batch};
        placement.buffer = &storage.band();
        if (storage.rows() == 0) return allocate(array, placement);
        if (input.list) {
            const ListLengths& list = *input.list;
            placement.layout.counter =
                list.counter >= 0 || batch == 1 ? list.counter : run_.counts.add_known(list.lengths);
        }
        if (!array.needs_copy && !has_unwanted_gaps(array, placement.layout) &&
            (!array.is_packed || storage.is_aligned()))
            return;
        const Placement own{placement.layout, placement.buffer, {}};
        allocate(array, placement);
        copy(array, own, placement);
    }

    std::vector<Placement>& placements_;
    const plan::Group& group_;
    Run& run_;
    const graph::Routine& routine_;
};

}  // namespace

double resolve(const graph::Length& length, const std::vector<Placement>& placements) {
    return length.factor * (length.array < 0 ? 1 : static_cast<double>(placements[length.array].layout.rows));
}

void place_arrays(std::vector<Placement>& placements, const plan::Group& group, Run& run) {
    placements.resize(run.work.graph.call(group.anchor).routine->arrays.size());
    Placer placer(placements, group, run);
    for (std::size_t i = 0; i < placements.size(); ++i) placer.place(i);
    // What is left is stored by fused stages.
    for (const int value : group.outputs) {
        Result& result = *run.work.results[value];
        if (!result.storage.band()) result.storage = {run.context, result.format};
    }
}

void unpack_results(const std::vector<Placement>& placements, const plan::Group& group, Run& run) {
    const graph::Routine& routine = *run.work.graph.call(group.anchor).routine;
    for (std::size_t i = 0; i < placements.size(); ++i) {
        const graph::Array& array = routine.arrays[i];
        const Placement& placement = placements[i];
        if (array.is_input || array.slot < 0 || !placement.temporary) continue;
        const Storage& storage = run.work.results[run.work.graph.value_at(group.anchor, array.slot)]->storage;
        runtime::copy_rows(run.context, {placement.temporary, placement.layout.pitch},
                           {storage.band(), storage.pitch()}, array.format.row_bytes(),
                           rows_in(array, placement.layout));
    }
}

}  // namespace cloom::exec
