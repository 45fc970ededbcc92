// The public view of an operator's definition.
#include "opdef/definition.hpp"

#include <cloom/operator.hpp>

namespace cloom {
namespace {

using opdef::Default;
using opdef::Role;

std::string kind_of(const opdef::Slot& slot) {
    if (slot.numbers) return "image or numbers";
    if (slot.is_flag) return "flag";
    if (slot.is_several) return "images";
    switch (slot.role) {
        case Role::vector:
        case Role::list: return "list";
        case Role::table: return "table";
        case Role::integer: return "integer";
        case Role::number: return "number";
        case Role::size: return "size";
        case Role::text: return "text";
        case Role::choice:
        case Role::type: return "choice";
        default: return "image";
    }
}

Value default_of(const Default& fallback) {
    if (fallback.kind == Default::Kind::number) return fallback.number;
    if (fallback.kind == Default::Kind::word) return fallback.word;
    if (fallback.kind == Default::Kind::list) return List{fallback.numbers};
    return {};
}

}  // namespace

OperatorInfo Operator::info() const {
    const opdef::Definition& op = *definition_;
    OperatorInfo info{op.name, op.summary, {}, {}, {}};
    for (std::size_t i = 0; i < op.argument_count; ++i) {
        const opdef::Slot& slot = op.slots[i];
        info.parameters.push_back({slot.name, kind_of(slot), slot.description,
                                   slot.fallback.kind == Default::Kind::none, slot.keyword_only,
                                   default_of(slot.fallback), slot.minimum, slot.maximum, slot.choices});
        if (!opdef::is_image(slot.role) || !info.types.empty()) continue;
        info.types = slot.type.kind == opdef::TypeName::Kind::fixed
                         ? std::vector{slot.type.fixed}
                         : op.variables[slot.type.variable].allowed;
    }
    for (const int result : op.results)
        info.results.push_back(result == op.returned ? "result" : op.slots[result].name);
    if (op.any_results) info.results.clear();
    if (op.builtin) info.subject = split(op.file, '/').at(1);
    info.opencv_name = op.opencv_name;
    info.bounds = op.bounds;
    return info;
}

}  // namespace cloom
