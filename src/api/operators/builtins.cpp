#include "api/operators/builtins.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "record/node.hpp"

#include <algorithm>
#include <atomic>
#include <map>

namespace cloom {
namespace exec {

namespace {

std::atomic<const std::span<const Builtin>*> added_builtins = nullptr;

std::array<std::span<const Builtin>, 2> builtin_tables() {
    const auto* added = added_builtins.load();
    return {builtins(), added != nullptr ? *added : std::span<const Builtin>()};
}

}  // namespace

void add_builtins(const std::span<const Builtin>* table) {
    added_builtins = table;
}

const Builtin* find_builtin(std::string_view name) {
    for (const std::span<const Builtin> table : builtin_tables()) {
        const auto found = std::ranges::lower_bound(table, name, {}, &Builtin::name);
        if (found != table.end() && found->name == name) return &*found;
    }
    return nullptr;
}

std::string unknown_operator(std::string_view name, std::vector<std::string> known) {
    for (const Operator& op : operators()) known.push_back(Handles::definition(op).name);
    return fmt::format(
        "unknown operator '{}'{}{}", name, suggestion(name, known),
        added_builtins == nullptr ? " (those of cloom::vision come with add_vision_operators)" : "");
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
    for (const auto table : exec::builtin_tables()) {
        for (const exec::Builtin& builtin : table) {
            Operator op = exec::builtin_operator(builtin.name);
            if (!exec::Handles::definition(op).internal) all.push_back(std::move(op));
        }
    }
    std::ranges::sort(
        all, {}, [](const Operator& op) -> const std::string& { return exec::Handles::definition(op).name; });
    return all;
}

Operator Operator::builtin(std::string_view name) {
    if (exec::find_builtin(name) != nullptr) {
        Operator op = exec::builtin_operator(name);
        if (!op.definition_->internal) return op;
    }
    refuse("{}", exec::unknown_operator(name));
}

}  // namespace cloom
