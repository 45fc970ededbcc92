// Each array goes through the host, so that its bytes can be compared before and after.
#include "record/steps/guards.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "memory/transfer.hpp"

#include <algorithm>
#include <random>

namespace cloom::exec {
namespace {

class Guards {
public:
    using Queue = std::function<void(std::span<const cl_mem>)>;

    Guards(runtime::Context& context, const graph::Routine& routine, const std::vector<Placement>& placements,
           const Queue& queue)
        : context_(context), arrays_(routine.arrays), placements_(placements), queue_(queue) {}

    void run() const {
        Memory before(arrays_.size());
        for (std::size_t i = 0; i < arrays_.size(); ++i) before[i] = guarded(i);
        Memory after = run_on(before);
        for (std::size_t i = 0; i < arrays_.size(); ++i) check_writes(i, before[i], after[i]);
        for (std::size_t i = 0; i < arrays_.size(); ++i) {
            for (int c = 0; arrays_[i].must_be_written && c < arrays_[i].format.shape.channels; ++c)
                check_channel(i, c, before, after[i]);
            if (!arrays_[i].is_input && size(i) > 0)
                runtime::upload(context_, view(after[i], size(i)), *placements_[i].buffer, size(i));
        }
    }

private:
    using Bytes = std::vector<std::uint8_t>;
    /// For each array: its rows, and then its guard.
    using Memory = std::vector<Bytes>;

    static View view(Bytes& bytes, std::size_t count) {
        return {bytes.data(), Type::u8, {static_cast<std::int64_t>(count)}};
    }

    std::size_t size(std::size_t i) const {
        const graph::Format& format = arrays_[i].format;
        const Layout& layout = placements_[i].layout;
        const std::size_t pitch =
            arrays_[i].is_packed ? View{nullptr, format.type, format.shape}.row_bytes() : layout.pitch;
        return pitch * static_cast<std::size_t>(layout.rows * format.shape.batch);
    }

    std::string name(std::size_t i) const {
        return arrays_[i].name.empty() ? fmt::format("array{}", i) : arrays_[i].name;
    }

    Bytes guarded(std::size_t i) const {
        const std::size_t guard = arrays_[i].guard_bytes;
        // The input that an array starts from is no kernel's argument.
        if (guard == 0) return Bytes(1);
        if (size(i) + guard > context_.limits().largest_allocation)
            fail("'{}' and its guard are larger than the device's largest allocation; check a smaller range",
                 name(i));
        Bytes bytes(size(i) + guard);
        if (size(i) > 0) runtime::download(context_, *placements_[i].buffer, size(i), view(bytes, size(i)));
        // Each has noise of its own, or a copy from one guard to another would not show.
        std::generate(bytes.end() - static_cast<std::ptrdiff_t>(guard), bytes.end(),
                      [random = std::mt19937(static_cast<unsigned>(i))]() mutable {
                          return static_cast<std::uint8_t>(1 + random() % 254);
                      });
        return bytes;
    }

    Memory run_on(Memory memory) const {
        std::vector<runtime::Buffer> buffers;
        std::vector<cl_mem> handles;
        for (Bytes& bytes : memory) {
            handles.push_back(buffers.emplace_back(context_.pool().allocate(bytes.size())).handle());
            runtime::upload(context_, view(bytes, bytes.size()), buffers.back(), bytes.size());
        }
        queue_(handles);
        for (std::size_t i = 0; i < memory.size(); ++i)
            runtime::download(context_, buffers[i], memory[i].size(), view(memory[i], memory[i].size()));
        return memory;
    }

    void check_writes(std::size_t i, const Bytes& before, const Bytes& after) const {
        const auto first_change = [&](std::size_t at) {
            while (at < before.size() && before[at] == after[at]) ++at;
            return at;
        };
        if (arrays_[i].guard_bytes == 0) return;
        const std::size_t element =
            arrays_[i].element_bytes > 0 ? arrays_[i].element_bytes : size_of(arrays_[i].format.type);
        if (const std::size_t at = first_change(size(i)); at < before.size())
            refuse("it wrote past the end of '{0}': to {0}[{1}], but there are {2} elements", name(i),
                   at / element, size(i) / element);
        if (arrays_[i].is_input && first_change(0) < size(i))
            refuse("it wrote to the input '{}'; to get that back, pass it as an InOut", name(i));
    }

    /// A channel of zeros may have been written. It was not if it keeps ones too, in a second run.
    void check_channel(std::size_t i, int channel, const Memory& before, const Bytes& after) const {
        const graph::Format& format = arrays_[i].format;
        const std::size_t sample = size_of(format.type), first = channel * sample,
                          step = format.shape.channels * sample;
        const auto is_unchanged = [&](const Bytes& from, const Bytes& to) {
            for (std::size_t at = first; at < size(i); at += step) {
                if (!std::equal(&from[at], &from[at + sample], &to[at])) return false;
            }
            return true;
        };
        if (!is_unchanged(before[i], after)) return;
        Memory ones = before;
        for (std::size_t at = first; at < size(i); at += step) store_sample(format.type, 1, &ones[i][at]);
        if (!is_unchanged(ones[i], run_on(ones)[i])) return;
        refuse("it never wrote {}'{}'; if zeros are meant, pass an InOut of zeros",
               format.shape.channels > 1 ? fmt::format("channel {} of ", channel) : "", name(i));
    }

    runtime::Context& context_;
    const std::vector<graph::Array>& arrays_;
    const std::vector<Placement>& placements_;
    const Queue& queue_;
};

}  // namespace

void run_guarded(runtime::Context& context, const graph::Routine& routine,
                 const std::vector<Placement>& placements,
                 const std::function<void(std::span<const cl_mem>)>& queue) {
    Guards(context, routine, placements, queue).run();
}

}  // namespace cloom::exec
