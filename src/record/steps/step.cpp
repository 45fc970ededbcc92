#include "record/steps/step.hpp"

#include "memory/transfer.hpp"

namespace cloom::exec {

void Run::queue(const RecordedLaunch& launch, std::span<const cl_mem> buffers, std::size_t report) {
    std::vector<runtime::Command> commands;
    launch.replay(context, buffers, reports.empty() ? nullptr : &commands);
    for (runtime::Command& command : commands) {
        if (is_profiled) reports[report].microseconds += command.microseconds();
        command.note("kernel", reports[report].name, reports[report].bytes);
    }
}

runtime::Buffer blank_fault(runtime::Context& context) {
    runtime::Buffer buffer = context.pool().allocate(sizeof(lower::Fault));
    runtime::clear(context, buffer.handle(), sizeof(lower::Fault));
    return buffer;
}

lower::Fault read_fault(runtime::Context& context, const runtime::Buffer& buffer) {
    lower::Fault found{};
    runtime::download(context, buffer, sizeof found, {&found, Type::u8, {sizeof found}});
    return found;
}

}  // namespace cloom::exec
