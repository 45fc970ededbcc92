#include "memory/slicer.hpp"

#include "base/fail.hpp"
#include "memory/transfer.hpp"

#include <algorithm>

namespace cloom::exec {

using plan::Rows;

Slicer::Slicer(const plan::Group& group, const Work& work, runtime::Context& context)
    : group_(group), work_(work), context_(context) {
    const graph::Graph& graph = work.graph;
    for (const int value : group.inputs)
        (plan::is_needed_whole(group, graph, value) ? whole_ : sliced_).push_back(value);
    for (const int value : group.outputs)
        (graph.call(graph.values[value].stage).op->reduces() || graph.call(graph.values[value].stage).planar
             ? whole_
             : sliced_)
            .push_back(value);
    if (std::ranges::any_of(whole_, [&](int value) { return storage(value).is_banded(); }))
        refuse_step("a table, a statistic, a tensor or the source of a batch");
}

void Slicer::refuse_step(std::string_view reason) const {
    fail("{} cannot run in bands: it needs {} in one buffer, and one on {} holds {} bytes",
         work_.nodes[group_.leader()]->step_name, reason, context_.hardware().info.name,
         largest_band(context_.limits()));
}

Rows Slicer::rows_of(int value, Rows slice) const {
    return std::ranges::count(group_.inputs, value) != 0 ? plan::rows_read(group_, work_.graph, value, slice)
                                                         : slice;
}

bool Slicer::lies_in_a_band(int value, std::int64_t image, Rows rows) const {
    const auto band_of = [&](std::int64_t row) {
        return (image * height(value) + row) / storage(value).band_rows();
    };
    return !storage(value).is_banded() ||
           (rows.first >= 0 && rows.last <= height(value) && band_of(rows.first) == band_of(rows.last - 1));
}

bool Slicer::fits(std::int64_t image, Rows slice, bool may_copy) const {
    return std::ranges::all_of(sliced_, [&](int value) {
        const Rows rows = rows_of(value, slice);
        return lies_in_a_band(value, image, rows) ||
               (may_copy && rows.count() <= storage(value).band_rows() &&
                std::ranges::count(group_.inputs, value) != 0);
    });
}

void Slicer::for_each_slice(const Visit& visit) const {
    const Shape& domain = work_.graph.call(group_.leader()).domain;
    for (std::int64_t image = 0; image < domain.batch; ++image) {
        for (Rows slice; slice.last < domain.height;) {
            slice = slice_from(image, slice.last);
            visit(image, slice, hold(image, slice));
        }
    }
}

Rows Slicer::slice_from(std::int64_t image, std::int64_t first) const {
    // Only the rows around a seam are copied.
    constexpr std::int64_t rows_at_a_seam = 64;
    const Shape& domain = work_.graph.call(group_.leader()).domain;
    const bool may_copy = !fits(image, {first, first + 1}, false);
    const std::int64_t most =
        std::max<std::int64_t>(1, (1 << 30) / domain.width);  // work-items are counted with an int
    std::int64_t good = first;
    for (std::int64_t bad =
             std::min(domain.height, first + (may_copy ? std::min(most, rows_at_a_seam) : most)) + 1;
         bad - good > 1;) {
        const std::int64_t middle = (good + bad) / 2;
        (fits(image, {first, middle}, may_copy) ? good : bad) = middle;
    }
    if (good == first) refuse_step("all the rows that one pixel may read");
    return {first, good};
}

std::map<int, Held> Slicer::hold(std::int64_t image, Rows slice) const {
    std::map<int, Held> held;
    for (const int value : whole_)
        held[value] = {storage(value).band().handle(), 0, storage(value).band_rows()};
    for (const int value : sliced_) {
        const Storage& bands = storage(value);
        const Rows rows = rows_of(value, slice);
        const auto in_batch = [&](std::int64_t row) {
            return image * height(value) + (row + height(value)) % height(value);
        };
        if (lies_in_a_band(value, image, rows)) {
            const std::int64_t index = in_batch(rows.first) / bands.band_rows();
            const std::int64_t first = index * bands.band_rows();
            held[value] = {bands.band(index).handle(), first,
                           std::min(bands.band_rows(), bands.rows() - first)};
            continue;
        }
        runtime::Buffer copy =
            context_.pool().allocate(bands.pitch() * static_cast<std::size_t>(rows.count()));
        const graph::Format& format = work_.graph.values[value].format;
        for (std::int64_t row = rows.first, count = 0; row < rows.last; row += count) {
            const std::int64_t from = in_batch(row);
            count = std::min({rows.last - row, height(value) - from % height(value),
                              bands.band_rows() - from % bands.band_rows()});
            runtime::copy_rows(context_,
                               {bands.band(from / bands.band_rows()), bands.pitch(),
                                static_cast<std::size_t>(from % bands.band_rows())},
                               {copy, bands.pitch(), static_cast<std::size_t>(row - rows.first)},
                               View{nullptr, format.type, format.shape}.row_bytes(),
                               static_cast<std::size_t>(count));
        }
        held[value] = {copy.handle(), in_batch(rows.first), rows.count(), std::move(copy)};
    }
    return held;
}

}  // namespace cloom::exec
