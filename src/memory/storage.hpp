#pragma once

#include "backend/opencl/context.hpp"
#include "graph/graph.hpp"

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

    /// Rows in a caller's buffer. Those that are `written` must have no padding to count as aligned.
    static Storage in_buffer(runtime::Context& context, runtime::Buffer buffer, const graph::Format& format,
                             std::size_t offset, std::size_t pitch, bool written);
    static Storage in_texture(runtime::Buffer texture, const graph::Format& format, bool is_scaled);

    /// Only fused kernels may use memory that is not cloom's own.
    graph::Holder holder() const { return holder_; }
    std::size_t offset() const { return offset_; }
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

    /// For a list that has turned out shorter than its room. With no rows, it has no memory.
    void keep_rows(std::int64_t rows);

    /// Samples with no padding. They are shared, so that a reader needs no lock while another thread sends
    /// them.
    using HeldRows = std::shared_ptr<const std::vector<std::byte>>;

    /// Up to this size, the wait for a transfer costs more than a second copy on the host.
    static constexpr std::size_t most_held_bytes = 65536;

    /// Keeps all the rows on the host, until `send` writes them to the buffer. Host steps and readers can
    /// take them from there, so a list that no kernel reads never travels.
    void hold(std::vector<std::byte> rows);
    /// Null once they are sent.
    const HeldRows& held() const { return held_; }
    void send(runtime::Context& context);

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
    graph::Holder holder_ = graph::Holder::own;
    std::size_t offset_ = 0;
    HeldRows held_;
};

/// The bytes from one row to the next, in memory of cloom's own.
std::uint64_t pitch_for(const graph::Format& format);

/// The most bytes in one buffer.
std::uint64_t largest_band(const DeviceLimits& limits);

/// Whether memory of cloom's own would take several buffers for it.
bool needs_bands(const graph::Format& format, const DeviceLimits& limits);

/// Throws if it would, for a step that cannot run in bands.
void need_one_buffer(const graph::Format& format, const DeviceLimits& limits);

/// Throws if not even bands can hold an image of this format.
void check_size(const graph::Format& format, const runtime::Context& context);

}  // namespace cloom::exec
