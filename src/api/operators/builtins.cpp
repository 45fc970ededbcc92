#include "api/operators/builtins.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "record/node.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace cloom {
namespace exec {
namespace {

using Library = std::span<const Builtin>;

/// Never destroyed, since operators may be used until the process ends.
struct Registry {
    std::mutex mutex;
    std::vector<Library> libraries{builtins()};
    std::map<std::string_view, std::shared_ptr<const opdef::Definition>> parsed;

    const Builtin* find(std::string_view name) const {
        for (const Library library : libraries) {
            const auto found = std::ranges::lower_bound(library, name, {}, &Builtin::name);
            if (found != library.end() && found->name == name) return &*found;
        }
        return nullptr;
    }
};

Registry& registry() {
    static auto* const one = new Registry();
    return *one;
}

std::vector<Library> libraries() {
    const std::scoped_lock lock(registry().mutex);
    return registry().libraries;
}

}  // namespace

const Builtin* find_builtin(std::string_view name) {
    const std::scoped_lock lock(registry().mutex);
    return registry().find(name);
}

std::string unknown_operator(std::string_view name, std::vector<std::string> known) {
    for (const Operator& op : operators()) known.push_back(Handles::definition(op).name);
    return fmt::format(
        "unknown operator '{}'{}{}", name, suggestion(name, known),
        libraries().size() == 1 ? " (those of cloom::vision come with add_vision_operators)" : "");
}

}  // namespace exec

void detail::add_library(std::span<const Builtin> operators) {
    exec::Registry& registry = exec::registry();
    const std::scoped_lock lock(registry.mutex);
    if (std::ranges::count(registry.libraries, operators.data(),
                           [](exec::Library library) { return library.data(); }) != 0)
        return;
    for (const Builtin& added : operators) {
        if (const Builtin* other = registry.find(added.name))
            refuse("two libraries have an operator '{}', in {} and in {}", added.name, other->file,
                   added.file);
    }
    registry.libraries.push_back(operators);
}

Operator detail::builtin_operator(std::string_view name) {
    exec::Registry& registry = exec::registry();
    const std::scoped_lock lock(registry.mutex);
    const Builtin& builtin = *registry.find(name);
    auto& definition = registry.parsed[builtin.name];
    if (!definition)
        definition =
            std::make_shared<const opdef::Definition>(opdef::parse_builtin(builtin.file, builtin.source));
    return exec::Handles::to_operator(definition);
}

std::vector<Operator> operators() {
    std::vector<Operator> all;
    for (const auto table : exec::libraries()) {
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
