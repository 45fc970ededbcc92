// Check mode. Each image goes through the host, so that its bytes can be compared before and after.
#include "api/kernel/arguments.hpp"
#include "api/kernel/launch.hpp"
#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "memory/transfer.hpp"

#include <algorithm>
#include <random>

namespace cloom::kernel {
namespace {

using Bytes = std::vector<std::uint8_t>;
/// For each argument that is an image: its samples, and then its guard.
using Memory = std::map<std::size_t, Bytes>;

constexpr std::size_t least_guard_per_item = 16;
constexpr std::size_t least_guard = 4096;

std::size_t bytes_in(const graph::Format& format) {
    return static_cast<std::size_t>(format.shape.samples()) * size_of(format.type);
}

/// Where the channel's samples start.
template <class Visit>
void for_channel(const graph::Format& format, int channel, const Visit& visit) {
    const std::size_t size = size_of(format.type);
    for (std::size_t at = channel * size; at < bytes_in(format); at += format.shape.channels * size)
        visit(at);
}

class Check {
public:
    Check(Program& program, const std::vector<KernelArgument>& arguments, const Range& range)
        : program_(program), arguments_(arguments), range_(range) {}

    std::vector<Image> run() const {
        Memory before;
        for (std::size_t i = 0; i < arguments_.size(); ++i) {
            if (format_of(arguments_[i])) before[i] = guarded(i);
        }
        const Memory after = run_on(before);
        std::vector<Image> results;
        for (const auto& [i, bytes] : after) check_writes(i, before[i], bytes);
        for (const auto& [i, bytes] : after) {
            for (int c = 0;
                 std::holds_alternative<Output>(arguments_[i].value) && c < format(i).shape.channels; ++c)
                check_channel(i, c, before, bytes);
            if (is_result(arguments_[i]))
                results.emplace_back(ConstView{bytes.data(), format(i).type, format(i).shape},
                                     program_.context.device());
        }
        return results;
    }

private:
    graph::Format format(std::size_t i) const { return *format_of(arguments_[i]); }

    std::size_t element_bytes(std::size_t i) const {
        const auto& element = program_.parameters[i].element;
        return element ? element->bytes() : size_of(format(i).type);
    }

    Bytes guarded(std::size_t i) const {
        const std::size_t size = bytes_in(format(i));
        const std::size_t per_item =
            std::max(least_guard_per_item, element_bytes(i) * format(i).shape.channels);
        const std::size_t guard = std::max(least_guard, per_item * range_.count());
        if (size + guard > program_.context.limits().largest_allocation)
            fail(
                "{}: '{}' and its guard are larger than the device's largest allocation; check a smaller "
                "range",
                program_.name, program_.parameters[i].name);
        Bytes bytes(size + guard);
        if (const Image* image = image_in(arguments_[i]))
            image->read({bytes.data(), image->type(), image->shape()});
        // Each has noise of its own, or a copy from one guard to another would not show.
        std::generate(bytes.begin() + static_cast<std::ptrdiff_t>(size), bytes.end(),
                      [random = std::mt19937(static_cast<unsigned>(i))]() mutable {
                          return static_cast<std::uint8_t>(1 + random() % 254);
                      });
        return bytes;
    }

    Memory run_on(Memory memory) const {
        runtime::Context& context = program_.context;
        const auto view = [](Bytes& bytes) { return View{bytes.data(), Type::u8, {std::ssize(bytes)}}; };
        std::map<std::size_t, runtime::Buffer> buffers;
        std::vector<cl_mem> handles(arguments_.size());
        for (auto& [i, bytes] : memory) {
            buffers[i] = context.pool().allocate(bytes.size());
            handles[i] = buffers[i].handle();
            runtime::upload(context, view(bytes), buffers[i], bytes.size());
        }
        launch(program_, arguments_, handles, range_);
        for (auto& [i, bytes] : memory) runtime::download(context, buffers[i], bytes.size(), view(bytes));
        return memory;
    }

    void check_writes(std::size_t i, const Bytes& before, const Bytes& after) const {
        const std::size_t size = bytes_in(format(i));
        const auto first_change = [&](std::size_t at) {
            while (at < before.size() && before[at] == after[at]) ++at;
            return at;
        };
        const std::string& name = program_.parameters[i].name;
        if (const std::size_t at = first_change(size); at < before.size())
            refuse("it wrote past the end of '{0}': to {0}[{1}], but there are {2} elements", name,
                   at / element_bytes(i), size / element_bytes(i));
        if (!is_result(arguments_[i]) && first_change(0) < size)
            refuse("it wrote to the input '{}'; to get that back, pass it as an InOut", name);
    }

    /// A channel of zeros may have been written. It was not if it keeps ones too, in a second run.
    void check_channel(std::size_t i, int channel, const Memory& before, const Bytes& after) const {
        const graph::Format layout = format(i);
        const auto is_unchanged = [&](const Bytes& from, const Bytes& to) {
            bool same = true;
            for_channel(layout, channel, [&](std::size_t at) {
                same = same && std::equal(&from[at], &from[at + size_of(layout.type)], &to[at]);
            });
            return same;
        };
        if (!is_unchanged(before.at(i), after)) return;
        Memory ones = before;
        for_channel(layout, channel, [&](std::size_t at) { store_sample(layout.type, 1, &ones[i][at]); });
        if (!is_unchanged(ones[i], run_on(ones)[i])) return;
        refuse("it never wrote {}'{}'; if zeros are meant, pass an InOut of zeros",
               layout.shape.channels > 1 ? fmt::format("channel {} of ", channel) : "",
               program_.parameters[i].name);
    }

    Program& program_;
    const std::vector<KernelArgument>& arguments_;
    const Range& range_;
};

}  // namespace

std::vector<Image> run_checked(Program& program, const std::vector<KernelArgument>& arguments,
                               const Range& range) {
    return Check(program, arguments, range).run();
}

}  // namespace cloom::kernel
