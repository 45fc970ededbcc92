#pragma once

#include "base/lru.hpp"
#include "record/engine.hpp"

#include <algorithm>
#include <atomic>

// The notes on a call, and the making of its nodes from them.
namespace cloom::exec {

inline std::uint64_t new_id() {
    static std::atomic<std::uint64_t> last_id = 0;
    return ++last_id;
}

inline std::pair<bool, bool> schedules_of(const DeviceLimits& limits) {
    return {plan::prefers_serial(limits), plan::prefers_tiles(limits)};
}

struct Recipe {
    /// A table of the recipe's own, or an index into the images passed, then those that its steps gave.
    using Source = std::variant<std::size_t, Image>;

    struct Step {
        std::shared_ptr<const graph::Call> call;
        std::vector<Source> inputs;
        runtime::Context* context;
        /// Which of the call's `parts` it belongs to.
        std::size_t part = 0;
        std::uint64_t call_id = new_id();
    };

    std::vector<Step> steps;
    /// The names of the parts after the first, for a call that reports several steps.
    std::vector<std::string> parts;
    std::vector<Source> results;
    std::size_t table_bytes = 0;
    std::optional<detail::GridChange> grid_change;
    /// What `schedules_of` gave, if the call has chosen its kernels by that.
    std::optional<std::pair<bool, bool>> schedules;

    bool is_current() const {
        return !schedules || steps.empty() || *schedules == schedules_of(steps.front().context->limits());
    }
};

/// One call by the user. Its nodes go by its name, in reports.
class Expansion {
public:
    /// Room for these spares most calls a second allocation.
    static constexpr std::size_t usual_images = 16, usual_key_bytes = 256;

    /// A call that `is_long` counts as one step among those that are pending.
    Expansion(std::string_view name, std::vector<Image> passed, bool is_long = false)
        : name_(name),
          is_long_(is_long),
          images_(std::move(passed)),
          images_passed_(images_.size()),
          outer_(std::exchange(current, this)) {}
    ~Expansion() { current = outer_; }
    Expansion(const Expansion&) = delete;
    Expansion& operator=(const Expansion&) = delete;

    std::size_t index_of(const Image& image) const {
        const auto same = [&](const Image& other) {
            return &Handles::result(other) == &Handles::result(image);
        };
        return static_cast<std::size_t>(std::ranges::find_if(images_, same) - images_.begin());
    }

    std::vector<Recipe::Source> note(const std::vector<Image>& images) {
        std::vector<Recipe::Source> sources;
        for (const Image& image : images) {
            const std::size_t index = index_of(image);
            if (index == images_.size()) recipe.table_bytes += Handles::result(image).storage.bytes();
            sources.push_back(index < images_.size() ? Recipe::Source(index) : image);
        }
        return sources;
    }

    std::vector<Image> find(const std::vector<Recipe::Source>& sources) const {
        std::vector<Image> images;
        images.reserve(sources.size());
        for (const Recipe::Source& source : sources) {
            const auto* index = std::get_if<std::size_t>(&source);
            images.push_back(index != nullptr ? images_[*index] : std::get<Image>(source));
        }
        return images;
    }

    std::span<const Image> take(const Recipe& from, const Recipe::Step& step) {
        constexpr unsigned bits_for_parts = 24;
        auto node =
            pending_node(*step.context, step.call, find(step.inputs), (id_ << bits_for_parts) + step.part,
                         step.part == 0 ? name_ : from.parts[step.part - 1]);
        node->call_id = step.call_id;
        if (is_long_) node->weight = weight_of_inputs() + 1;
        hand_out(std::move(node), images_);
        const std::size_t behind = is_long_ ? 0 : Engine::of(*step.context).admit(images_.back());
        if (behind > most_pending_in_a_call ||
            (is_long_ && images_.size() % most_pending_in_a_long_call == 0))
            evaluate({images_.back()}, {.wait = false});
        is_overdue_ = is_overdue_ || behind > Engine::most_pending;
        return std::span(images_).last(step.call->op->results.size());
    }

    std::vector<Image> replay(const Recipe& known) {
        for (const Recipe::Step& step : known.steps) take(known, step);
        return find(known.results);
    }

    /// A long chain is cut between the user's calls, so that a loop's pieces are alike and share their
    /// kernels.
    std::vector<Image> finish(const opdef::Definition& op, std::vector<Image> results,
                              const std::optional<detail::GridChange>& declared) const {
        if (op.builtin) name_columns(op, results);
        for (const Image& result : results) inherit_grid(result, declared);
        if (is_overdue_ && !results.empty())
            evaluate(Engine::of(*Handles::node(results[0]).context).due_behind(results), {.wait = false});
        return results;
    }

    /// Lets the call that this one is a part of treat the results as its own.
    void pass_on(const std::vector<Image>& results) const {
        for (const Image& result : results) {
            if (outer_ != nullptr && is_new(result)) outer_->images_.push_back(result);
        }
    }

    static inline thread_local Expansion* current = nullptr;
    Recipe recipe;
    bool is_repeatable = true;

private:
    /// A composite's own chain is cut only when it is far longer than a user's may be.
    static constexpr std::size_t most_pending_in_a_call = 4 * Engine::most_pending;
    /// Walking a pending chain takes a frame of the stack for each node.
    static constexpr std::size_t most_pending_in_a_long_call = 2048;

    std::size_t weight_of_inputs() const {
        std::size_t weight = 0;
        for (const Image& input : std::span(images_).first(images_passed_)) weight += weight_of(input);
        return weight;
    }

    /// An image that was passed, or a table, may be given back, and others hold it too.
    bool is_new(const Image& image) const {
        const std::size_t index = index_of(image);
        return index >= images_passed_ && index < images_.size();
    }

    void name_columns(const opdef::Definition& op, const std::vector<Image>& results) const {
        for (std::size_t i = 0; i < std::min(results.size(), op.results.size()); ++i) {
            const std::span<const std::string> own = op.slots[op.results[i]].columns;
            if (is_new(results[i]))
                Handles::result(results[i]).columns = own.empty() ? Handles::result(images_[0]).columns : own;
        }
    }

    void inherit_grid(const Image& image, const std::optional<detail::GridChange>& declared) const {
        if (images_passed_ == 0) return;
        const Result& first = Handles::result(images_.front());
        Result& result = Handles::result(image);
        using enum detail::GridChange::Fields;
        const detail::GridChange change = first.grid_change.then(declared.value_or(detail::GridChange{
            .fields = result.format.shape.height == first.format.shape.height ? kept : mixed}));
        if (change != detail::GridChange() && is_new(image)) result.grid_change = change;
    }

    std::string_view name_;
    bool is_long_;
    std::uint64_t id_ = new_id();
    bool is_overdue_ = false;
    std::vector<Image> images_;
    std::size_t images_passed_;
    Expansion* outer_;
};

/// Adds to a key all that a recipe depends on, of one argument.
inline void append_value(std::string& key, const Value& value, const Expansion& expansion) {
    append_bytes(key, static_cast<char>(value.index()));
    if (const auto* number = std::get_if<double>(&value)) append_bytes(key, *number);
    if (const auto* word = std::get_if<std::string>(&value)) append_items(key, *word);
    if (const auto* list = std::get_if<List>(&value)) {
        append_items(key, list->numbers);
        append_items(key, list->dims);
    }
    if (const auto* image = std::get_if<Image>(&value)) {
        const graph::Format& format = Handles::result(*image).format;
        const Node& node = Handles::node(*image);
        const Shape& shape = format.shape;
        append_bytes(key, expansion.index_of(*image), reinterpret_cast<std::uintptr_t>(node.context),
                     node.is_irregular, format.type, format.is_counted, format.joined_images, shape.width,
                     shape.height, shape.channels, shape.batch, shape.kept_axes, shape.planes);
        if (shape.is_plain_tensor()) append_bytes(key, shape.tensor_rank, shape.tensor_dims);
    }
}

}  // namespace cloom::exec
