#include "record/launch.hpp"

#include "base/samples.hpp"
#include "base/shape.hpp"
#include "memory/slicer.hpp"
#include "memory/transfer.hpp"
#include "plan/launches.hpp"
#include "record/mistakes.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

using Kind = emit::Binding::Kind;

template <class... Numbers>
std::array<cl_int, sizeof...(Numbers)> ints(Numbers... numbers) {
    return {static_cast<cl_int>(numbers)...};
}

void set_parameter(const runtime::Kernel& kernel, std::size_t index, const graph::Call& call, int slot) {
    const graph::Operand& operand = call.operands[slot];
    if (call.slot(slot).role == opdef::Role::size)
        return kernel.set(index, ints(operand.value.x, operand.value.y));
    std::uint64_t bytes = 0;
    store_sample(register_of(operand.type), operand.value.x, &bytes);
    kernel.set_bytes(index, &bytes, size_of(register_of(operand.type)));
}

/// Memory of other APIs, which is OpenCL's for as long as this lives.
class Acquisitions {
public:
    explicit Acquisitions(runtime::Context& context) : queue_(context.queue()) {}
    Acquisitions(const Acquisitions&) = delete;
    Acquisitions& operator=(const Acquisitions&) = delete;

    ~Acquisitions() {
        for (const runtime::Buffer* buffer : taken_) queue(buffer->handover().release, *buffer);
    }

    void take(const runtime::Buffer& buffer) {
        if (!buffer || buffer.handover().acquire == nullptr) return;
        // The planes of a frame share one object.
        if (std::ranges::count(taken_, buffer.handle(), &runtime::Buffer::handle) != 0) return;
        runtime::check(queue(buffer.handover().acquire, buffer), "acquire shared memory");
        taken_.push_back(&buffer);
    }

private:
    cl_int queue(runtime::Handover::Call call, const runtime::Buffer& buffer) {
        cl_mem handle = buffer.handle();
        return call(queue_, 1, &handle, 0, nullptr, nullptr);
    }

    cl_command_queue queue_;
    std::vector<const runtime::Buffer*> taken_;
};

class Launcher {
public:
    Launcher(const PlannedKernel& kernel, const Work& work, runtime::Context& context,
             std::vector<runtime::Command>* commands)
        : kernel_(kernel),
          group_(kernel.group),
          work_(work),
          context_(context),
          commands_(commands),
          domain_(work.graph.call(group_.leader()).domain),
          launches_(plan::plan_launches(group_, work.graph, context.limits())) {}

    void run() {
        for (const int value : group_.outputs) {
            Result& result = *work_.results[value];
            if (result.storage.holder() == graph::Holder::own) result.storage = {context_, result.format};
            if (work_.graph.call(work_.graph.values[value].stage).op->scatters() &&
                !result.storage.is_banded())
                runtime::clear(context_, result.storage.band(), result.storage.bytes());
        }
        if (launches_.scratch_bytes > 0) scratch_ = context_.pool().allocate(launches_.scratch_bytes);
        if (group_.checked) {
            fault_ = context_.pool().allocate(sizeof(emit::Fault));
            runtime::clear(context_, fault_, sizeof(emit::Fault));
        }
        if (group_.banded) queue_slices();
        for (std::size_t i = group_.banded ? 1 : 0; i < launches_.count; ++i)
            queue(launches_.list.at(i), 0, domain_.batch);
        if (!group_.checked) return;
        emit::Fault found{};
        runtime::download(context_, fault_, sizeof found, {&found, Type::u8, {sizeof found}});
        if (found.slot != 0) refuse_read(work_.graph.call(group_.leader()), found);
    }

private:
    void queue_slices() {
        const Slicer slicer(group_, work_, context_);
        for (std::int64_t image = 0; image < domain_.batch; ++image) {
            for (slice_ = {}; slice_.last < domain_.height;) {
                slice_ = slicer.slice_from(image, slice_.last);
                held_ = slicer.hold(image, slice_);
                queue(plan::plan_launches(group_, work_.graph, context_.limits(), slice_.count()).list[0],
                      image, image + 1);
            }
        }
    }

    void queue(const plan::Launch& launch, std::int64_t first_image, std::int64_t last_image) const {
        const runtime::Kernel& entry = (*kernel_.program)[launch.entry];
        for (std::size_t i = 0; i < kernel_.code.bindings.size(); ++i) set_argument(entry, i, launch);
        const std::array<std::size_t, 2> group{std::min(launch.group_size, entry.largest_group()), 1};
        const std::array end{round_up(static_cast<std::size_t>(launch.items), group[0]),
                             static_cast<std::size_t>(last_image)};
        const std::array step{round_up(std::min(launch.piece, end[0]), group[0]),
                              std::clamp<std::size_t>(launch.piece / end[0], 1, end[1])};
        for (auto image = static_cast<std::size_t>(first_image); image < end[1]; image += step[1]) {
            for (std::size_t item = 0; item < end[0]; item += step[0]) {
                // Commands that reach the driver together count as one to a watchdog.
                if (item > 0 || image > 0) context_.flush();
                const std::array offset{item, image};
                const std::array range{std::min(step[0], end[0] - item), std::min(step[1], end[1] - image)};
                runtime::Command command = entry.launch(range, group, offset.data(), commands_ != nullptr);
                if (commands_ != nullptr) commands_->push_back(std::move(command));
            }
        }
    }

    void set_argument(const runtime::Kernel& entry, std::size_t index, const plan::Launch& launch) const {
        const emit::Binding& binding = kernel_.code.bindings[index];
        const auto set_ints = [&](auto... numbers) { entry.set(index, ints(numbers...)); };
        const auto storage = [&]() -> const Storage& { return work_.results[binding.subject]->storage; };
        const auto shape = [&]() -> const Shape& { return work_.results[binding.subject]->format.shape; };
        switch (binding.kind) {
            case Kind::buffer:
                return entry.set(
                    index, group_.banded ? held_.at(binding.subject).buffer : storage().band().handle());
            case Kind::offset: return set_ints(storage().offset());
            case Kind::pitch: return set_ints(storage().pitch());
            case Kind::width: return set_ints(shape().width);
            case Kind::height: return set_ints(shape().height);
            case Kind::rows_per_image: return set_ints(shape().batch > 1 ? shape().height : 0);
            case Kind::band:
                return set_ints(held_.at(binding.subject).first, held_.at(binding.subject).count);
            case Kind::parameter:
                return set_parameter(entry, index, work_.graph.call(binding.subject), binding.slot);
            case Kind::radius: {
                const graph::Reach radius = work_.graph.call(binding.subject).operands[binding.slot].radius;
                return set_ints(radius.x, radius.y);
            }
            case Kind::extent: {
                const graph::Operand& window = work_.graph.call(binding.subject).operands[binding.slot];
                return set_ints(window.before.x, window.before.y, window.span.x, window.span.y);
            }
            case Kind::domain_width: return set_ints(group_.columns_of(domain_));
            case Kind::domain_height: return set_ints(domain_.height);
            case Kind::items: return set_ints(launch.items);
            case Kind::rows: return set_ints(launch.rows);
            case Kind::partials: return set_ints(launches_.list[0].items);
            case Kind::scratch: return entry.set(index, scratch_.handle());
            case Kind::one: return set_ints(1);
            case Kind::fault: return entry.set(index, fault_.handle());
            case Kind::slice:
                return set_ints(
                    slice_.first, slice_.last,
                    slice_.first * divide_up<std::int64_t>(domain_.width, group_.tile_width) % launch.items,
                    0);
        }
    }

    const PlannedKernel& kernel_;
    const plan::Group& group_;
    const Work& work_;
    runtime::Context& context_;
    std::vector<runtime::Command>* commands_;
    const Shape& domain_;
    plan::Launches launches_;
    runtime::Buffer scratch_;
    runtime::Buffer fault_;
    plan::Rows slice_;
    std::map<int, Held> held_;
};

}  // namespace

void launch(const PlannedKernel& kernel, const Work& work, runtime::Context& context,
            std::vector<runtime::Command>* commands) {
    Acquisitions acquired(context);
    for (const auto* values : {&kernel.group.inputs, &kernel.group.outputs}) {
        for (const int value : *values) acquired.take(work.results[value]->storage.band());
    }
    Launcher(kernel, work, context, commands).run();
}

}  // namespace cloom::exec
