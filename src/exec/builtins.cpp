#include "exec/builtins.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "exec/node.hpp"

#include <algorithm>
#include <map>

namespace cloom {
namespace exec {

const Builtin* find_builtin(std::string_view name) {
    const auto found = std::ranges::lower_bound(builtins(), name, {}, &Builtin::name);
    return found != builtins().end() && found->name == name ? &*found : nullptr;
}

Operator builtin_operator(std::string_view name) {
    static auto* const parsed = new std::map<std::string_view, std::shared_ptr<const opdef::Definition>>();
    static std::mutex mutex;
    const Builtin& builtin = *find_builtin(name);
    const std::scoped_lock lock(mutex);
    auto& definition = (*parsed)[builtin.name];
    if (!definition)
        definition =
            std::make_shared<const opdef::Definition>(opdef::parse_builtin(builtin.file, builtin.source));
    return Handles::to_operator(definition);
}

}  // namespace exec

std::vector<Operator> operators() {
    std::vector<Operator> all;
    for (const exec::Builtin& builtin : exec::builtins()) {
        Operator op = exec::builtin_operator(builtin.name);
        if (!exec::Handles::definition(op).internal) all.push_back(std::move(op));
    }
    return all;
}

Operator Operator::builtin(std::string_view name) {
    if (exec::find_builtin(name) != nullptr) {
        Operator op = exec::builtin_operator(name);
        if (!op.definition_->internal) return op;
    }
    std::vector<std::string> names;
    for (const Operator& op : operators()) names.push_back(op.definition_->name);
    refuse("unknown operator '{}'{}", name, suggestion(name, names));
}

}  // namespace cloom
