#include "record/mistakes.hpp"

#include "backend/opencl/programs/build_log.hpp"

#include <set>

namespace cloom::exec {
namespace {

/// The message without the prefixes, such as "s2_", that keep the stages' names apart.
std::string in_users_names(std::string_view message) {
    std::string text;
    for (std::size_t i = 0; i < message.size(); ++i) {
        if (message[i] == 's' && (i == 0 || !is_word_part(message[i - 1]))) {
            const std::size_t end = message.find_first_not_of("0123456789", i + 1);
            if (end > i + 1 && end < message.size() - 1 && message[end] == '_') i = end + 1;
        }
        text += message[i];
    }
    return text;
}

}  // namespace

void refuse_build(const emit::Kernel& code, std::string_view log) {
    const std::string placed =
        runtime::placed_errors(log, code.source, [&](std::size_t offset, std::string_view message) {
            for (const emit::Origin& origin : code.origins) {
                if (offset >= origin.start && offset < origin.start + origin.length)
                    return origin.op->source_file().message_at(
                        origin.start_in_operator + offset - origin.start, in_users_names(message));
            }
            return std::string();
        });
    if (!placed.empty()) throw UsageError(placed);
    std::set<std::string_view> files;
    for (const emit::Origin& origin : code.origins) files.insert(origin.op->file);
    fail("the driver cannot build the kernel made of {}; it says:\n{}", fmt::join(files, ", "),
         in_users_names(log));
}

void refuse_read(const graph::Call& call, const emit::Fault& fault) {
    const opdef::Slot& slot = call.slot(fault.slot - 1);
    const graph::Operand& operand = call.operands[fault.slot - 1];
    const Shape& shape = operand.format.shape;
    const std::string read = fmt::format("{}: {} reads {}", call.op->file, call.op->name, slot.name);
    if (slot.role == opdef::Role::window)
        refuse("{} at the offset ({}, {}), past its radius of [{}, {}]", read, fault.x, fault.y,
               operand.radius.x, operand.radius.y);
    if (fault.axes == 1)
        refuse("{} at the index {}, outside its {} entries", read, fault.x, shape.samples() / shape.batch);
    refuse("{} at the index ({}, {}), outside its {}x{} entries", read, fault.x, fault.y,
           shape.width * shape.channels, shape.height);
}

}  // namespace cloom::exec
