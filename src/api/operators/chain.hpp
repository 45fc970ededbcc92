#pragma once

#include "api/image.hpp"
#include "base/lru.hpp"

#include <functional>
#include <mutex>

namespace cloom::exec {

struct Recipe;

/// Joins the recipes of a chain of calls into one, which spares each call its arguments and its search. Every
/// call takes the image that the last one gave, and otherwise the same numbers and words each time.
class ChainCache {
public:
    using Function = std::function<std::vector<Image>()>;

    /// What `function` gives, which makes so many `calls`. It is skipped once all of those are known for
    /// the format of `input`.
    std::vector<Image> call(const Image& input, std::size_t calls, const Function& function);

    /// Tells the chain that this thread is in, if any, that a call is made from a recipe.
    static void note(const std::string& name, const Recipe& recipe);

private:
    struct Joined;

    static inline thread_local Joined* growing = nullptr;
    std::mutex mutex_;
    Lru<std::shared_ptr<const Joined>> known_{4};
};

}  // namespace cloom::exec
