#include "memory/storage.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "memory/transfer.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

/// Kernels address a buffer, and count rows, with an int. A tile may start just short of the end.
constexpr std::uint64_t most_in_an_int = (1U << 31U) - (1U << 20U);

std::int64_t rows_of(const Shape& shape) {
    return shape.height * shape.batch;
}

}  // namespace

std::uint64_t pitch_for(const graph::Format& format) {
    return round_up<std::uint64_t>(
        static_cast<std::uint64_t>(format.shape.width * format.shape.channels) * size_of(format.type),
        graph::row_alignment);
}

std::uint64_t largest_band(const DeviceLimits& limits) {
    return std::min(limits.largest_allocation, most_in_an_int);
}

bool needs_bands(const graph::Format& format, const DeviceLimits& limits) {
    return pitch_for(format) * static_cast<std::uint64_t>(rows_of(format.shape)) > largest_band(limits);
}

void need_one_buffer(const graph::Format& format, const DeviceLimits& limits) {
    if (needs_bands(format, limits))
        refuse("it cannot run in bands, but needs an array of {}, {}, which no buffer of the device holds",
               describe(format.shape), name_of(format.type));
}

void check_size(const graph::Format& format, const runtime::Context& context) {
    if (pitch_for(format) <= largest_band(context.limits()) &&
        static_cast<std::uint64_t>(rows_of(format.shape)) <= most_in_an_int)
        return;
    fail(
        "an image of {}, {} is too large: on {} there may be {} rows of {} bytes; give a long array several "
        "rows",
        describe(format.shape), name_of(format.type), context.hardware().info.name, most_in_an_int,
        largest_band(context.limits()));
}

template <class Void, class Visit>
void Storage::for_bands(const BasicView<Void>& view, const Visit& visit) const {
    for (std::int64_t first = 0; first < rows_; first += band_rows_) {
        auto* const start =
            static_cast<std::conditional_t<std::is_const_v<Void>, const char*, char*>>(view.data) +
            static_cast<std::size_t>(first) * view.pitch();
        visit(first / band_rows_,
              BasicView<Void>{start,
                              view.type,
                              {view.shape.width, std::min(band_rows_, rows_ - first), view.shape.channels},
                              view.pitch()});
    }
}

void Storage::lay_out(const runtime::Context& context, const graph::Format& format, std::size_t pitch) {
    check_size(format, context);
    pitch_ = pitch;
    rows_ = rows_of(format.shape);
    band_rows_ = std::min(rows_, static_cast<std::int64_t>(largest_band(context.limits()) / pitch));
    if (band_rows_ == 0)
        refuse("the row stride is {} bytes, and may be {}", pitch, largest_band(context.limits()));
}

void Storage::add(runtime::Buffer band) {
    (first_ ? further_.emplace_back() : first_) = std::move(band);
}

Storage::Storage(runtime::Context& context, const graph::Format& format) {
    lay_out(context, format, static_cast<std::size_t>(pitch_for(format)));
    // A driver that allocates late would let this go on until the system ends the process.
    const DeviceInfo& device = context.hardware().info;
    if (pitch_for(format) * static_cast<std::uint64_t>(rows_) > device.memory_bytes)
        fail("an image of {}, {} is larger than the {} bytes of memory on {}", describe(format.shape),
             name_of(format.type), device.memory_bytes, device.name);
    for (std::int64_t first = 0; first < rows_; first += band_rows_)
        add(context.pool().allocate(pitch_ * static_cast<std::size_t>(std::min(band_rows_, rows_ - first))));
}

Storage::Storage(runtime::Context& context, const ConstView& view, const std::shared_ptr<const void>& owner) {
    const std::uintptr_t address_bits = reinterpret_cast<std::uintptr_t>(view.data) | view.pitch();
    if (address_bits % size_of(view.type) != 0)
        refuse("shared rows of {} must start at multiples of {} bytes; copy the image instead",
               name_of(view.type), size_of(view.type));
    lay_out(context, {view.type, view.shape}, view.pitch());
    // The last row ends with its samples, so there may be no padding to read.
    aligned_ = address_bits % graph::row_alignment == 0 && view.pitch() == view.row_bytes();
    for_bands(view, [&](std::int64_t, const ConstView& part) {
        add(context.pool().share(
            part.data, static_cast<std::size_t>(part.shape.height - 1) * pitch_ + part.row_bytes(), owner));
    });
}

Storage Storage::in_buffer(runtime::Context& context, runtime::Buffer buffer, const graph::Format& format,
                           std::size_t offset, std::size_t pitch, bool written) {
    const auto ask = [&](cl_mem_info what) {
        return runtime::query<std::size_t>(runtime::cl().GetMemObjectInfo, buffer.handle(), what);
    };
    const View row{nullptr, format.type, format.shape, pitch};
    if (row.pitch() < row.row_bytes())
        refuse("the row stride is {} bytes, but a row has {}; give it in bytes", pitch, row.row_bytes());
    Storage storage;
    storage.lay_out(context, format, row.pitch());
    if (storage.band_rows_ < storage.rows_ || offset > largest_band(context.limits()) - storage.bytes())
        refuse("imported rows must end within {} bytes", largest_band(context.limits()));
    const std::size_t end = offset + storage.bytes(), padding = row.pitch() - row.row_bytes();
    if (end - padding > ask(CL_MEM_SIZE))
        refuse("an image of {}, {} ends at byte {}, but the buffer has {}", describe(format.shape),
               name_of(format.type), end - padding, ask(CL_MEM_SIZE));
    const std::size_t address_bits = ask(CL_MEM_HOST_PTR) | offset | row.pitch();
    if (address_bits % size_of(format.type) != 0)
        refuse("rows of {} must start at multiples of {} bytes", name_of(format.type), size_of(format.type));
    storage.aligned_ =
        address_bits % graph::row_alignment == 0 && (written ? padding == 0 : end <= ask(CL_MEM_SIZE));
    storage.holder_ = graph::Holder::foreign;
    storage.offset_ = offset;
    storage.first_ = std::move(buffer);
    return storage;
}

Storage Storage::in_texture(runtime::Buffer texture, const graph::Format& format, bool is_scaled) {
    Storage storage;
    storage.first_ = std::move(texture);
    storage.rows_ = storage.band_rows_ = format.shape.height;
    storage.aligned_ = false;
    storage.holder_ = is_scaled ? graph::Holder::scaled_texture : graph::Holder::texture;
    return storage;
}

void Storage::keep_rows(std::int64_t rows) {
    rows_ = band_rows_ = rows;
    if (rows == 0) *this = {};
}

void Storage::hold(std::vector<std::byte> rows) {
    held_ = std::make_shared<const std::vector<std::byte>>(std::move(rows));
}

void Storage::send(runtime::Context& context) {
    if (!held_) return;
    upload(context, {held_->data(), Type::u8, {std::ssize(*held_) / rows_, rows_}});
    held_ = nullptr;
}

void Storage::upload(runtime::Context& context, const ConstView& source) const {
    for_bands(source, [&](std::int64_t index, const ConstView& part) {
        runtime::upload(context, part, band(index), pitch_);
    });
}

void Storage::download(runtime::Context& context, const View& target) const {
    for_bands(target, [&](std::int64_t index, const View& part) {
        runtime::download(context, band(index), pitch_, part);
    });
}

}  // namespace cloom::exec
