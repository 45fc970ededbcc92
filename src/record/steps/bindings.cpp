#include "record/steps/bindings.hpp"

#include "base/samples.hpp"
#include "base/shape.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

using Kind = lower::Binding::Kind;

void add_parameter(RecordedLaunch& recorded, const graph::Call& call, int slot) {
    const graph::Operand& operand = call.operands[slot];
    if (call.slot(slot).role == opdef::Role::size) return recorded.add_ints(operand.value.x, operand.value.y);
    std::string bytes(size_of(register_of(operand.type)), '\0');
    store_sample(register_of(operand.type), operand.value.x, bytes.data());
    recorded.add_bytes(std::move(bytes));
}

std::size_t buffer_index(const plan::Group& group, int value) {
    const auto input = std::ranges::find(group.inputs, value);
    if (input != group.inputs.end()) return static_cast<std::size_t>(input - group.inputs.begin());
    return group.inputs.size() +
           static_cast<std::size_t>(std::ranges::find(group.outputs, value) - group.outputs.begin());
}

void add_argument(RecordedLaunch& recorded, const lower::Binding& binding, const plan::Group& group,
                  const Work& work, const LaunchFacts& facts) {
    const Shape& domain = work.graph.call(group.leader()).domain;
    const auto storage = [&]() -> const Storage& { return work.results[binding.subject]->storage; };
    const auto shape = [&]() -> const Shape& { return work.graph.values[binding.subject].format.shape; };
    const auto operand = [&]() -> const graph::Operand& {
        return work.graph.call(binding.subject).operands[binding.slot];
    };
    switch (binding.kind) {
        case Kind::buffer: return recorded.add_buffer(buffer_index(group, binding.subject));
        case Kind::offset: return recorded.add_ints(storage().offset());
        case Kind::pitch: return recorded.add_ints(storage().pitch());
        case Kind::width: return recorded.add_ints(shape().width);
        case Kind::height: return recorded.add_ints(shape().height);
        case Kind::rows_per_image: return recorded.add_ints(shape().batch > 1 ? shape().height : 0);
        case Kind::band:
            return recorded.add_ints(facts.held.at(binding.subject).first,
                                     facts.held.at(binding.subject).count);
        case Kind::parameter: return add_parameter(recorded, work.graph.call(binding.subject), binding.slot);
        case Kind::radius: return recorded.add_ints(operand().radius.x, operand().radius.y);
        case Kind::extent:
            return recorded.add_ints(operand().before.x, operand().before.y, operand().span.x,
                                     operand().span.y);
        case Kind::domain_width: return recorded.add_ints(group.columns_of(domain));
        case Kind::domain_height: return recorded.add_ints(domain.height);
        case Kind::items: return recorded.add_ints(facts.launch.items);
        case Kind::rows: return recorded.add_ints(facts.launch.rows);
        case Kind::partials: return recorded.add_ints(facts.partials);
        case Kind::folded: return recorded.add_ints(facts.launch.folded);
        case Kind::scratch: return recorded.add_buffer(GroupBuffers(group).scratch);
        case Kind::zeros: return recorded.add_buffer(GroupBuffers(group).zeros);
        case Kind::one: return recorded.add_ints(1);
        case Kind::fault: return recorded.add_buffer(GroupBuffers(group).fault);
        case Kind::slice:
            return recorded.add_ints(facts.slice.first, facts.slice.last,
                                     facts.slice.first *
                                         divide_up<std::int64_t>(domain.width, group.tile_width) %
                                         facts.launch.items,
                                     0);
    }
}

}  // namespace

void bind_arguments(RecordedLaunch& recorded, const PlannedKernel& kernel, const Work& work,
                    const LaunchFacts& facts) {
    for (const lower::Binding& binding : kernel.code.bindings)
        add_argument(recorded, binding, kernel.group, work, facts);
}

void find_buffers(std::span<cl_mem> buffers, const plan::Group& group, const Work& work,
                  const std::map<int, Held>* held) {
    auto next = buffers.begin();
    for (const auto* values : {&group.inputs, &group.outputs}) {
        for (const int value : *values)
            *next++ = held != nullptr ? held->at(value).buffer : work.results[value]->storage.band().handle();
    }
}

Acquisitions::Acquisitions(runtime::Context& context, const plan::Group& group, const Work& work)
    : context_(context) {
    for (const auto* values : {&group.inputs, &group.outputs}) {
        for (const int value : *values) {
            const runtime::Buffer& buffer = work.results[value]->storage.band();
            if (!buffer || buffer.handover().acquire == nullptr) continue;
            // The planes of a frame share one object.
            if (std::ranges::count(taken_, buffer.handle(), &runtime::Buffer::handle) != 0) continue;
            const cl_int status = queue(buffer.handover().acquire, buffer);
            if (status != CL_SUCCESS) release();
            runtime::check(status, "acquire shared memory");
            taken_.push_back(&buffer);
        }
    }
}

cl_int Acquisitions::queue(runtime::Handover::Call call, const runtime::Buffer& buffer) {
    cl_mem handle = buffer.handle();
    return call(context_.queue(), 1, &handle, 0, nullptr, nullptr);
}

void Acquisitions::release() {
    for (const runtime::Buffer* buffer : taken_) queue(buffer->handover().release, *buffer);
}

}  // namespace cloom::exec
