#include "record/mistakes.hpp"

#include "backend/opencl/programs/build_log.hpp"

#include <fmt/ranges.h>

#include <cstdio>
#include <mutex>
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

/// The message at its place in an operator's file; empty if the offset lies in none.
std::string at_origin(const lower::Kernel& code, std::size_t offset, std::string_view message) {
    for (const lower::Origin& origin : code.origins) {
        if (offset >= origin.start && offset < origin.start + origin.length)
            return origin.op->source_file().message_at(origin.start_in_operator + offset - origin.start,
                                                       message);
    }
    return {};
}

/// cloom's own words in a warning of the compiler's; empty if it has none. See lower/warnings.hpp.
std::string_view own_warning(std::string_view message) {
    constexpr std::string_view lead = "is deprecated: ";
    const std::size_t start = message.find(lead);
    if (start == std::string_view::npos || message.find("cloom_") > start) return {};
    message.remove_prefix(start + lead.size());
    return message.substr(0, message.find(" [-W"));
}

[[noreturn]] void refuse_property(const graph::Call& call, const lower::Fault& fault) {
    // In the order of `Combination`.
    static constexpr std::array words{"", "sum", "min", "max", "median"};
    const opdef::Slot& window = call.slot(call.first_image());
    refuse("{}: {} declares is={} for {}, but at ({}, {}) its function gives another result{}", call.op->file,
           call.op->name, words.at(static_cast<std::size_t>(window.combines)), window.name, fault.x, fault.y,
           window.combines == opdef::Combination::sum
               ? "; a sum is taken row by row in the result's type, and does not saturate"
               : "");
}

}  // namespace

void print_warnings(const lower::Kernel& code, std::string_view log) {
    // Never destroyed, since another thread may still build while the process ends.
    static auto* const printed = new std::set<std::string>();
    static std::mutex mutex;
    const auto print = [&](std::size_t offset, std::string_view message) {
        const std::string_view words = own_warning(message);
        const std::string text =
            words.empty() ? "" : at_origin(code, offset, fmt::format("warning: {}", words));
        const std::scoped_lock lock(mutex);
        if (!text.empty() && printed->insert(text).second)
            std::fputs(fmt::format("cloom: {}\n", text).c_str(), stderr);
        return std::string();
    };
    runtime::placed_errors(log, code.source, print, "warning: ");
}

void refuse_build(const lower::Kernel& code, std::string_view log) {
    const std::string placed =
        runtime::placed_errors(log, code.source, [&](std::size_t offset, std::string_view message) {
            return at_origin(code, offset, in_users_names(message));
        });
    if (!placed.empty()) throw UsageError(placed);
    std::set<std::string_view> files;
    for (const lower::Origin& origin : code.origins) files.insert(origin.op->file);
    fail("the driver cannot build the kernel{}{}; it says:\n{}", files.empty() ? "" : " made of ",
         fmt::join(files, ", "), in_users_names(log));
}

void refuse_read(const graph::Call& call, const lower::Fault& fault) {
    const opdef::Slot& slot = call.slot(fault.slot - 1);
    const graph::Operand& operand = call.operands[fault.slot - 1];
    const Shape& shape = operand.format.shape;
    const std::string read = fmt::format("{}: {} reads {}", call.op->file, call.op->name, slot.name);
    if (slot.role == opdef::Role::result) refuse_property(call, fault);
    if (slot.role == opdef::Role::sampler)
        refuse("{} at ({}, {}) with inside set, but it has {}x{} pixels", read, fault.x, fault.y, shape.width,
               shape.height);
    if (slot.role == opdef::Role::window)
        refuse("{} at the offset ({}, {}), past its radius of [{}, {}]", read, fault.x, fault.y,
               operand.radius.x, operand.radius.y);
    if (fault.axes == 1)
        refuse("{} at the index {}, outside its {} entries", read, fault.x, shape.samples() / shape.batch);
    refuse("{} at the index ({}, {}), outside its {}x{} entries", read, fault.x, fault.y,
           shape.width * shape.channels, shape.height);
}

}  // namespace cloom::exec
