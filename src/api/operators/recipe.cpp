#include "api/operators/recipe.hpp"

#include "api/operators/chain.hpp"
#include "api/operators/expansion.hpp"
#include "detail/calls.hpp"
#include "detail/lists.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

/// A recipe with larger arguments or tables is not worth its memory.
constexpr std::size_t most_bytes = std::size_t{1} << 20U;

}  // namespace

std::vector<Image> remember(const opdef::Definition& op, const std::vector<Argument>& arguments,
                            const std::function<std::vector<Image>()>& expand) {
    // Never destroyed, like the contexts that its tables lie on.
    static auto* const recipes = new Lru<std::shared_ptr<const Recipe>>(256);
    static std::mutex mutex;

    runtime::check_process();
    std::vector<Image> passed;
    passed.reserve(Expansion::usual_images);
    for (const Argument& argument : arguments) {
        if (const auto* image = std::get_if<Image>(&argument.value)) passed.push_back(*image);
    }
    const bool has_image = !passed.empty();
    Expansion expansion(op.name, std::move(passed));
    std::string key;
    key.reserve(Expansion::usual_key_bytes);
    append_bytes(key, op.id);
    if (!has_image) append_bytes(key, reinterpret_cast<std::uintptr_t>(&runtime::Context::of(Device())));
    for (const Argument& argument : arguments) {
        append_items(key, argument.name);
        append_value(key, argument.value, expansion);
    }
    std::unique_lock lock(mutex);
    const std::shared_ptr<const Recipe> known = recipes->find(key);
    lock.unlock();
    if (known && known->is_current()) {
        ChainCache::note(op.name, *known);
        return expansion.finish(op, expansion.replay(*known), known->grid_change);
    }
    std::vector<Image> results = expand();
    expansion.recipe.results = expansion.note(results);
    const std::optional<detail::GridChange> grid_change = expansion.recipe.grid_change;
    // What the host has worked out from numbers alone is the caller's to change, so it cannot be shared.
    const bool is_own = has_image || std::ranges::all_of(expansion.recipe.results, [](const auto& source) {
                            return std::holds_alternative<std::size_t>(source);
                        });
    if (is_own && expansion.is_repeatable && key.size() + expansion.recipe.table_bytes <= most_bytes) {
        lock.lock();
        recipes->get(key, [&] { return std::make_shared<const Recipe>(std::move(expansion.recipe)); });
    }
    return expansion.finish(op, std::move(results), grid_change);
}

bool is_expanding() {
    return Expansion::current != nullptr;
}

std::vector<Image> expand_within(const std::function<std::vector<Image>()>& expand) {
    const std::optional<detail::GridChange> outer = Expansion::current->recipe.grid_change;
    std::vector<Image> results = expand();
    Expansion::current->recipe.grid_change = outer;
    return results;
}

void forget_expansion() {
    if (is_expanding()) Expansion::current->is_repeatable = false;
}

void note_schedules(const DeviceLimits& limits) {
    Expansion::current->recipe.schedules = schedules_of(limits);
}

std::vector<Image> add_node(graph::Call call, const std::vector<Image>& inputs, const Device& device) {
    Expansion& expansion = *Expansion::current;
    expansion.recipe.steps.push_back({std::make_shared<const graph::Call>(std::move(call)),
                                      expansion.note(inputs), &runtime::Context::of(device),
                                      expansion.recipe.parts.size()});
    const std::span<const Image> results = expansion.take(expansion.recipe, expansion.recipe.steps.back());
    return {results.begin(), results.end()};
}

}  // namespace cloom::exec

namespace cloom::detail {

struct CallCache::Notes {
    std::mutex mutex;
    Lru<std::shared_ptr<const exec::Recipe>> recipes{16};
};

CallCache::CallCache() : notes_(std::make_unique<Notes>()) {}
CallCache::~CallCache() = default;

std::vector<Image> CallCache::call(const std::vector<Image>& inputs, const Function& function) {
    runtime::check_process();
    // The call that this one is a part of knows nothing of its nodes.
    forget_call();
    std::vector<Image> results;
    {
        exec::Expansion expansion("input", inputs, true);
        std::string key;
        for (const Image& input : inputs) exec::append_value(key, input, expansion);
        const std::scoped_lock lock(notes_->mutex);
        const std::shared_ptr<const exec::Recipe> known = notes_->recipes.find(key);
        const bool is_known = known && known->is_current();
        results = is_known ? expansion.replay(*known) : function();
        expansion.pass_on(results);
        if (!is_known && expansion.is_repeatable) {
            expansion.recipe.results = expansion.note(results);
            notes_->recipes.get(
                key, [&] { return std::make_shared<const exec::Recipe>(std::move(expansion.recipe)); });
        }
    }
    // Only now are the steps on the way to the results held by nothing else.
    const auto is_overdue = [](const Image& result) {
        return exec::weight_of(result) > exec::Engine::most_pending;
    };
    if (std::ranges::any_of(results, is_overdue)) evaluate(results, {.wait = false});
    return results;
}

void begin_step(std::string name) {
    exec::Expansion::current->recipe.parts.push_back(std::move(name));
}

std::span<const std::string> column_names(const Image& list) {
    return exec::Handles::result(list).columns;
}

void forget_call() {
    exec::forget_expansion();
}

}  // namespace cloom::detail

cloom::detail::GridChange& cloom::detail::grid_change_of(const Image& image) {
    return exec::Handles::result(image).grid_change;
}

void cloom::detail::declare_grid_change(const GridChange& change) {
    exec::Expansion::current->recipe.grid_change = change;
}
