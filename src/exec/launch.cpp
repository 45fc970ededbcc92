#include "exec/launch.hpp"

#include "base/samples.hpp"
#include "base/shape.hpp"
#include "exec/mistakes.hpp"
#include "plan/launches.hpp"
#include "runtime/transfer.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

using Kind = emit::Binding::Kind;

/// What the arguments of one launch are taken from.
struct Sources {
    const Work& work;
    const Shape& domain;
    const plan::Launch& launch;
    int partials;
    const runtime::Buffer& scratch;
    const runtime::Buffer& fault;
};

void set_parameter(const runtime::Kernel& kernel, std::size_t index, const graph::Call& call, int slot) {
    const graph::Operand& operand = call.operands[slot];
    if (call.slot(slot).role == opdef::Role::size)
        return kernel.set(
            index, std::array{static_cast<cl_int>(operand.value.x), static_cast<cl_int>(operand.value.y)});
    std::uint64_t bytes = 0;
    store_sample(register_of(operand.type), operand.value.x, &bytes);
    kernel.set_bytes(index, &bytes, size_of(register_of(operand.type)));
}

void set_argument(const runtime::Kernel& kernel, std::size_t index, const emit::Binding& binding,
                  const Sources& from) {
    const auto set_int = [&](auto number) { kernel.set(index, static_cast<cl_int>(number)); };
    const auto result = [&]() -> const Result& { return *from.work.results[binding.subject]; };
    switch (binding.kind) {
        case Kind::buffer: return kernel.set(index, result().buffer.handle());
        case Kind::pitch: return set_int(result().pitch);
        case Kind::width: return set_int(result().format.shape.width);
        case Kind::height: return set_int(result().format.shape.height);
        case Kind::rows_per_image:
            return set_int(result().format.shape.batch > 1 ? result().format.shape.height : 0);
        case Kind::parameter:
            return set_parameter(kernel, index, from.work.graph.call(binding.subject), binding.slot);
        case Kind::radius: {
            const graph::Reach radius = from.work.graph.call(binding.subject).operands[binding.slot].radius;
            return kernel.set(index, std::array<cl_int, 2>{radius.x, radius.y});
        }
        case Kind::domain_width: return set_int(from.domain.width);
        case Kind::domain_height: return set_int(from.domain.height);
        case Kind::items: return set_int(from.launch.items);
        case Kind::rows: return set_int(from.launch.rows);
        case Kind::partials: return set_int(from.partials);
        case Kind::scratch: return kernel.set(index, from.scratch.handle());
        case Kind::one: return set_int(1);
        case Kind::fault: return kernel.set(index, from.fault.handle());
    }
}

}  // namespace

void launch(const PlannedKernel& kernel, const Work& work, runtime::Context& context,
            std::vector<runtime::Command>* commands) {
    for (const int value : kernel.group.outputs) {
        Result& result = *work.results[value];
        allocate(result, context);
        if (work.graph.call(work.graph.values[value].stage).op->counts())
            runtime::clear(context, result.buffer, bytes_of(result));
    }
    const Shape& domain = work.graph.call(kernel.group.leader()).domain;
    const plan::Launches launches = plan::plan_launches(kernel.group, work.graph, context.limits());
    const runtime::Buffer scratch =
        launches.scratch_bytes > 0 ? context.pool().allocate(launches.scratch_bytes) : runtime::Buffer();
    const runtime::Buffer fault =
        kernel.group.checked ? context.pool().allocate(sizeof(emit::Fault)) : runtime::Buffer();
    if (fault) runtime::clear(context, fault, sizeof(emit::Fault));
    for (const plan::Launch& each : std::span(launches.list).first(launches.count)) {
        const runtime::Kernel& entry = (*kernel.program)[each.entry];
        const Sources sources{work, domain, each, launches.list[0].items, scratch, fault};
        for (std::size_t i = 0; i < kernel.code.bindings.size(); ++i)
            set_argument(entry, i, kernel.code.bindings[i], sources);
        const std::array<std::size_t, 2> group{std::min(each.group_size, entry.largest_group()), 1};
        const std::array range{round_up(static_cast<std::size_t>(each.items), group[0]),
                               static_cast<std::size_t>(domain.batch)};
        runtime::Command command = entry.launch(range, group, commands != nullptr);
        if (commands != nullptr) commands->push_back(std::move(command));
    }
    if (!fault) return;
    emit::Fault found{};
    runtime::download(context, fault, sizeof found, {&found, Type::u8, {sizeof found}});
    if (found.slot != 0) refuse_read(work.graph.call(kernel.group.leader()), found);
}

}  // namespace cloom::exec
