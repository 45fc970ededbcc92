#pragma once

#include "graph/graph.hpp"
#include "runtime/context.hpp"

namespace cloom::exec {

/// An image's rows on the device, in one buffer or, if they are too many, in bands. Rows are counted on
/// through the images of a batch.
class Storage {
public:
    Storage() = default;

    /// Memory of cloom's own, which nothing has written yet.
    Storage(runtime::Context& context, const graph::Format& format);

    /// The caller's memory, in place.
    Storage(runtime::Context& context, const ConstView& view, const std::shared_ptr<const void>& owner);

    std::size_t pitch() const { return pitch_; }
    std::size_t bytes() const { return pitch_ * static_cast<std::size_t>(rows_); }
    /// See `graph::Value::aligned`.
    bool is_aligned() const { return aligned_; }

    bool is_banded() const { return !further_.empty(); }
    std::int64_t rows() const { return rows_; }
    /// The rows in each band but the last.
    std::int64_t band_rows() const { return band_rows_; }
    const runtime::Buffer& band(std::int64_t index = 0) const {
        return index == 0 ? first_ : further_[static_cast<std::size_t>(index - 1)];
    }

    void upload(runtime::Context& context, const ConstView& source) const;
    void download(runtime::Context& context, const View& target) const;

private:
    void lay_out(const runtime::Context& context, const graph::Format& format, std::size_t pitch);
    void add(runtime::Buffer band);
    /// Calls `visit(index, part)` with the view's rows of each band.
    template <class Void, class Visit>
    void for_bands(const BasicView<Void>& view, const Visit& visit) const;

    runtime::Buffer first_;
    std::vector<runtime::Buffer> further_;
    std::size_t pitch_ = 0;
    std::int64_t rows_ = 0;
    std::int64_t band_rows_ = 0;
    bool aligned_ = true;
};

/// The most bytes in one buffer.
std::uint64_t largest_band(const DeviceLimits& limits);

/// Whether memory of cloom's own would take several buffers for it.
bool needs_bands(const graph::Format& format, const DeviceLimits& limits);

/// Throws if not even bands can hold an image of this format.
void check_size(const graph::Format& format, const runtime::Context& context);

}  // namespace cloom::exec
