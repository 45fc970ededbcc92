#include "api/operators/chain.hpp"

#include "api/operators/expansion.hpp"
#include "api/operators/recipe.hpp"

namespace cloom::exec {

struct ChainCache::Joined {
    Joined() { recipe.results = {std::size_t{0}}; }

    /// Each call is a part. The result is the last call's, and at first the input.
    Recipe recipe;
    std::size_t calls = 0, images = 1;
    /// What the calls leave on the result.
    detail::GridChange grid_change;
    std::span<const std::string> columns;

    void add(const std::string& name, const Recipe& call) {
        const auto moved = [&, start = images - 1](const Recipe::Source& source) -> Recipe::Source {
            const auto* index = std::get_if<std::size_t>(&source);
            if (index == nullptr) return source;
            return *index == 0 ? recipe.results.front() : start + *index;
        };
        recipe.parts.push_back(name);
        for (Recipe::Step step : call.steps) {
            std::ranges::transform(step.inputs, step.inputs.begin(), moved);
            step.part += recipe.parts.size();
            images += step.call->op->results.size();
            recipe.steps.push_back(std::move(step));
        }
        recipe.parts.insert(recipe.parts.end(), call.parts.begin(), call.parts.end());
        recipe.results = {moved(call.results.front())};
        if (call.schedules) recipe.schedules = call.schedules;
        ++calls;
    }
};

void ChainCache::note(const std::string& name, const Recipe& recipe) {
    if (growing != nullptr && recipe.results.size() == 1 &&
        std::holds_alternative<std::size_t>(recipe.results[0]))
        growing->add(name, recipe);
}

std::vector<Image> ChainCache::call(const Image& input, std::size_t calls, const Function& function) {
    // A result inherits these from the input.
    const Result& given = Handles::result(input);
    if (is_expanding() || given.grid_change != detail::GridChange() || !given.columns.empty())
        return function();
    runtime::check_process();
    std::string key;
    key.reserve(Expansion::usual_key_bytes);
    {
        std::vector<Image> passed;
        passed.reserve(Expansion::usual_images);
        passed.push_back(input);
        Expansion expansion("", std::move(passed));
        append_value(key, input, expansion);
        std::unique_lock lock(mutex_);
        const std::shared_ptr<const Joined> known = known_.find(key);
        lock.unlock();
        // Only single calls cut a chain that grows too long.
        if (known && known->recipe.is_current() &&
            weight_of(input) + known->recipe.steps.size() <= Engine::most_pending) {
            std::vector<Image> results = expansion.replay(known->recipe);
            if (Result& result = Handles::result(results[0]); &result != &given)
                std::tie(result.grid_change, result.columns) = std::tie(known->grid_change, known->columns);
            return results;
        }
    }
    auto joined = std::make_shared<Joined>();
    const std::unique_ptr<Joined, void (*)(Joined*)> noting(growing = joined.get(),
                                                            [](Joined*) { growing = nullptr; });
    std::vector<Image> results = function();
    if (joined->calls != calls) return results;
    joined->grid_change = Handles::result(results[0]).grid_change;
    joined->columns = Handles::result(results[0]).columns;
    const std::scoped_lock lock(mutex_);
    known_.get(key, [&] { return joined; });
    return results;
}

}  // namespace cloom::exec
