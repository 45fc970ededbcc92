#include "graph/bind.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cloom::graph {
namespace {

using opdef::Reduction;
using opdef::Role;
using opdef::Slot;
using opdef::TypeName;

constexpr double largest_radius = 4096;
constexpr double most_bins = 1 << 24;

class Binder {
public:
    Binder(Call& call, std::span<const Given> arguments)
        : call_(call), op_(*call.op), arguments_(arguments) {}

    void run() {
        call_.operands.resize(op_.slots.size());
        for (int i = 0; i < count(); ++i) {
            call_.operands[i] = read_argument(op_.slots[i], arguments_[i]);
            if (first_ < 0 && opdef::is_image(op_.slots[i].role)) first_ = i;
            if (op_.slots[i].role == Role::vector) fill_lanes(i);
        }
        bind_variables();
        for (int i = 0; i < call_.slot_count(); ++i) settle_type(i);
        check_tensors(false);
        check_channels();
        if (op_.composite) return;
        choose_form();
        check_tensors(true);
        find_domain();
        if (!op_.repeats.empty()) find_repeats();
        for (int i = 0; i < count(); ++i) {
            if (!op_.slots[i].before.empty()) find_radius(i);
        }
        for (const int result : op_.results) describe_result(result);
    }

private:
    int count() const { return static_cast<int>(op_.argument_count); }
    bool is_array(int i) const { return i < count() && std::holds_alternative<Format>(arguments_[i]); }
    const Format& format(int i) const { return call_.operands[i].format; }
    const std::string& name(int i) const { return op_.slots[i].name; }

    void fill_lanes(int vector) {
        const Operand& given = call_.operands[vector];
        for (int i = 0; i < op_.slots[vector].lanes; ++i) {
            Operand& lane = call_.operands[op_.slots[vector].first_lane + i];
            lane.automatic = given.automatic;
            lane.value.x =
                given.constants.empty() ? given.value.x : given.constants[i % given.constants.size()];
        }
    }

    /// A longer run could reach past the margin of a strip's line.
    void find_repeats() {
        const double columns = evaluate(op_.repeats).x;
        if (columns != 1 && columns != 2 && columns != 4 && columns != 8)
            refuse("@repeats must be 1, 2, 4 or 8, but is {}", columns);
        call_.repeats = static_cast<int>(columns);
    }

    /// A variable takes the type of the parameter that binds it, or else of the first array that has it.
    void bind_variables() {
        for (const opdef::TypeVariable& variable : op_.variables) {
            const TypeName spelled{.kind = TypeName::Kind::variable,
                                   .variable = static_cast<int>(call_.variables.size())};
            std::optional<Type> type;
            bool follows_first = false;
            for (int i = 0; i < count(); ++i) {
                if (op_.slots[i].type != spelled || op_.slots[i].converts) continue;
                if (op_.slots[i].role == Role::type) {
                    follows_first = call_.operands[i].automatic && !op_.slots[i].left_open;
                    if (!call_.operands[i].automatic)
                        type = variable.allowed[static_cast<std::size_t>(call_.operands[i].value.x)];
                } else if (is_array(i) && !type) {
                    type = format(i).type;
                    check_allowed(i, variable, *type);
                }
            }
            if (!type && first_ >= 0 && std::ranges::count(variable.allowed, format(first_).type) != 0)
                type = format(first_).type;
            if (!type && follows_first && first_ >= 0) check_allowed(first_, variable, format(first_).type);
            call_.variables.push_back(type.value_or(variable.allowed.front()));
        }
    }

    void check_allowed(int i, const opdef::TypeVariable& variable, Type type) const {
        if (std::ranges::count(variable.allowed, type) != 0) return;
        std::vector<std::string_view> names(variable.allowed.size());
        std::ranges::transform(variable.allowed, names.begin(), name_of);
        refuse_argument(name(i), "{} must be {}{}, but is {}; use convert first", name(i),
                        names.size() > 1 ? "one of " : "", fmt::join(names, ", "), name_of(type));
    }

    void settle_type(int i) {
        const Slot& slot = op_.slots[i];
        Operand& operand = call_.operands[i];
        operand.type =
            slot.role == Role::choice || slot.role == Role::position ? Type::i32 : call_.resolve(slot.type);
        if (slot.converts && (is_array(i) || op_.composite)) return;
        if (is_array(i) && operand.format.type != operand.type) {
            refuse_argument(slot.name, "{0} must be {1}, but is {2}; use convert({1}) first", slot.name,
                            name_of(operand.type), name_of(operand.format.type));
        }
        operand.format.type = operand.type;
        if (slot.role == Role::table && !is_array(i) && !is_float(operand.type)) check_entries(i);
        if (slot.role != Role::number || op_.composite) return;
        if (operand.automatic) operand.value.x = white_of(operand.type);
        if (slot.rounds_down && !is_float(operand.type)) operand.value.x = std::floor(operand.value.x);
        operand.value.x = narrow_to(operand.type, operand.value.x);
    }

    void check_entries(int i) const {
        const Type type = call_.operands[i].type;
        for (const double number : std::get<const List*>(arguments_[i])->numbers) {
            if (narrow_to(type, number) != number)
                refuse_argument(name(i), "{} is a table of {}, which cannot hold {}", name(i), name_of(type),
                                number);
        }
    }

    /// A plain tensor has no pixels, so only a function of single samples can take it. What a composite takes
    /// shows in the calls that it makes.
    void check_tensors(bool has_form) const {
        for (int i = 0; i < count(); ++i) {
            if (!is_array(i) || !format(i).shape.is_plain_tensor()) continue;
            const bool needs_pixels = has_form ? call_.whole_pixel() || op_.reduces() ||
                                                     op_.scan.by != Reduction::none || !op_.planar.empty() ||
                                                     depends_on_place(op_)
                                               : op_.slots[i].role != Role::point || !op_.channels.empty();
            if (needs_pixels)
                refuse_argument(
                    name(i),
                    "it works on images, but got {}; a plain tensor goes only through point operators",
                    describe(format(i).shape));
        }
    }

    void check_channels() const {
        if (first_ < 0 || op_.channels.empty()) return;
        const int channels = format(first_).shape.channels;
        if (std::ranges::count(op_.channels, channels) != 0) return;
        refuse_argument(name(first_), "{} must have {} channel{}, but has {}{}", name(first_),
                        fmt::join(op_.channels, " or "), op_.channels.back() == 1 ? "" : "s", channels,
                        op_.channels.front() == 1 && channels > 2 ? "; use gray first" : "");
    }

    /// The first image whose channels the form does not take; -1 if there is none.
    int misfit(const opdef::Form& form) const {
        for (int i = 0; i < count(); ++i) {
            if (opdef::is_image(op_.slots[i].role) && format(i).shape.channels != channels_in(form, i))
                return i;
        }
        return -1;
    }

    /// The channels that a function on samples runs for. A sample with one channel serves them all, so they
    /// are those of the first image that cannot do that.
    int sample_channels() const {
        for (int i = 0; i < count(); ++i) {
            const Slot& slot = op_.slots[i];
            if (!opdef::is_image(slot.role) || (i != first_ && slot.channels != opdef::Channels::declared))
                continue;
            const int channels = format(i).shape.channels;
            const bool is_allowed = op_.channels.empty() || std::ranges::count(op_.channels, channels) != 0;
            if (is_allowed && (channels > 1 || slot.role != Role::point)) return channels;
        }
        return 1;
    }

    int channels_in(const opdef::Form& form, int i) const {
        const Slot& slot = op_.slots[i];
        if (slot.channels != opdef::Channels::declared)
            return slot.channels == opdef::Channels::one ? 1 : format(i).shape.channels;
        if (first_ < 0) return form.lanes[i];
        if (!form.whole_pixel)
            return slot.role == Role::point && format(i).shape.channels == 1 ? 1 : sample_channels();
        // Beside a pixel of any channels, the other pixels of four have as many.
        const bool follows = op_.slots[first_].channels == opdef::Channels::any && form.lanes[i] == 4;
        return follows ? format(first_).shape.channels : form.lanes[i];
    }

    void choose_form() {
        const opdef::Form* chosen = nullptr;
        for (const opdef::Form& form : op_.forms) {
            if (misfit(form) < 0 && (chosen == nullptr || !chosen->whole_pixel)) chosen = &form;
        }
        if (chosen == nullptr) {
            const int i = misfit(op_.forms.front());
            std::vector<int> counts(op_.forms.size());
            std::ranges::transform(op_.forms, counts.begin(),
                                   [&](const opdef::Form& form) { return channels_in(form, i); });
            refuse_argument(name(i), "{} must have {} channel{}, but has {}", name(i),
                            fmt::join(counts, " or "), counts.back() == 1 ? "" : "s",
                            format(i).shape.channels);
        }
        call_.form = static_cast<int>(chosen - op_.forms.data());
        for (int i = 0; i < call_.slot_count(); ++i) call_.operands[i].channels = channels_in(*chosen, i);
        if (op_.gives.empty()) return;
        const double channels = evaluate(op_.gives).x;
        for (const int result : op_.results) {
            const int most = chosen->whole_pixel ? chosen->lanes[result] : 4;
            const bool fits = channels >= 1 && channels <= most;
            if (!fits) refuse("the result would have {} channels, and may have 1 to {}", channels, most);
            call_.operands[result].channels = static_cast<int>(channels);
        }
    }

    opdef::Pair evaluate(const opdef::Expression& expression) const {
        return expression.evaluate([&](int i) {
            if (opdef::is_numeric(op_.slots[i].role)) return call_.operands[i].value;
            return opdef::Pair{static_cast<double>(format(i).shape.width),
                               static_cast<double>(format(i).shape.height)};
        });
    }

    void find_domain() {
        int model = first_;
        for (int i = count() - 1; i >= 0; --i) {
            if (op_.slots[i].role == Role::point || op_.slots[i].role == Role::window) model = i;
        }
        Shape& domain = call_.domain;
        if (model >= 0) domain = format(model).shape;
        if (model >= 0 && !call_.whole_pixel()) domain.channels = sample_channels();
        if (!op_.size.empty()) {
            const auto [width, height] = evaluate(op_.size);
            const bool fits = width >= 1 && height >= 1 && width <= INT32_MAX && height <= INT32_MAX;
            if (!fits) refuse("the result would be {}x{}", width, height);
            domain.width = static_cast<std::int64_t>(width);
            domain.height = static_cast<std::int64_t>(height);
            if (height > 1) domain.kept_axes |= Shape::row_axis | Shape::column_axis;
        }
        for (int i = 0; i < count(); ++i) {
            if (!is_array(i) || model >= 0) continue;
            domain.batch = std::max(domain.batch, format(i).shape.batch);
            domain.kept_axes |= format(i).shape.kept_axes & Shape::batch_axis;
        }
        if (!op_.batch.empty()) {
            const double images = evaluate(op_.batch).x;
            const bool fits = images >= 1 && images <= INT32_MAX;
            if (!fits) refuse("the result would be a batch of {}", images);
            domain.batch = static_cast<std::int64_t>(images);
            call_.shares_source = model >= 0 && op_.slots[model].role == Role::sampler &&
                                  format(model).shape.batch == 1 && images > 1;
        }
        if (first_ >= 0) domain.kept_axes |= format(first_).shape.kept_axes & Shape::batch_axis;
        check_shape(domain);
        for (int i = 0; i < count(); ++i) {
            if (is_array(i)) check_extent(i);
        }
    }

    void check_extent(int i) const {
        const Shape& shape = format(i).shape;
        const Role role = op_.slots[i].role;
        if ((role == Role::point || role == Role::window) && !same_extent(shape, call_.domain)) {
            refuse_argument(name(i), "the images must have one size, but the first is {} and {} is {}",
                            describe(call_.domain), name(i), describe(shape));
        }
        const bool is_shared =
            shape.batch == 1 && (role == Role::table || (role == Role::sampler && call_.shares_source));
        if (call_.shares_source && role == Role::sampler && !is_shared)
            refuse_argument(name(i), "{} must be one image, as the first is, but is a batch of {}", name(i),
                            shape.batch);
        if (shape.batch != call_.domain.batch && !is_shared) {
            refuse_argument(name(i), "{} must be a batch of {}, but is a batch of {}", name(i),
                            call_.domain.batch, shape.batch);
        }
    }

    Reach reach_of(int i, const opdef::Expression& expression) const {
        const auto [x, y] = evaluate(expression);
        const bool fits = x >= 0 && y >= 0 && x <= largest_radius && y <= largest_radius;
        if (!fits) refuse("the radius of {} must be 0 to {}, but is [{}, {}]", name(i), largest_radius, x, y);
        return {static_cast<int>(x), static_cast<int>(y)};
    }

    void find_radius(int i) {
        const Slot& slot = op_.slots[i];
        Operand& window = call_.operands[i];
        const Reach before = window.before = reach_of(i, slot.before);
        const Reach after = reach_of(i, slot.after);
        const Reach radius = window.radius = {std::max(before.x, after.x), std::max(before.y, after.y)};
        if (slot.role != Role::window) return;
        window.span = {before.x + 1 + after.x, before.y + 1 + after.y};
        const bool is_large = (2 * radius.x + 1) * (2 * radius.y + 1) > most_fixed_taps;
        call_.slide = slide_for(slot, window, is_large);
        if (is_large || call_.slide != Slide::none) call_.small_windows = false;
    }

    Slide slide_for(const Slot& slot, const Operand& window, bool is_large) const {
        using opdef::Combination;
        const auto [columns, rows] = window.span;
        const int length = std::max(columns, rows);
        const Type result = call_.operands[op_.results.front()].type;
        if (slot.combines == Combination::none || length > longest_slide) return Slide::none;
        if (slot.combines == Combination::median)
            return is_large && window.type == Type::u8 && length <= largest_median ? Slide::median
                                                                                   : Slide::none;
        // Floats would round, or meet a NaN, in another order.
        const auto is_whole = [](Type type) { return !is_float(type) && size_of(type) <= 4; };
        if (slot.weights < 0 && std::min(columns, rows) == 1 && length >= shortest_slide &&
            is_whole(window.type) && is_whole(result))
            return rows == 1 ? Slide::across : Slide::down;
        if (!is_large || !call_.combines_exactly() || (slot.weights >= 0 && !call_.takes_image(slot.weights)))
            return Slide::none;
        return columns == 1 ? Slide::taps_down : Slide::taps;
    }

    void lay_out_tensor(Shape& shape) {
        call_.planar = evaluate(op_.planar).x != 0;
        shape.kept_axes = Shape::batch_axis | Shape::row_axis | Shape::column_axis | Shape::channel_axis;
        shape.planes = call_.planar ? std::exchange(shape.channels, 1) : 0;
        if (call_.planar) shape.batch *= shape.planes;
    }

    void describe_result(int i) {
        const Slot& slot = op_.slots[i];
        Operand& result = call_.operands[i];
        const Shape& domain = call_.domain;
        const unsigned array_axes = Shape::column_axis | (domain.kept_axes & Shape::batch_axis);
        if (op_.scan.by == Reduction::sum && size_of(result.type) < 4)
            refuse("a running sum needs a result of 32 bits or more, but this one is {}",
                   name_of(result.type));
        if (slot.reduction == Reduction::none) {
            result.format.shape = domain;
            result.format.shape.channels = result.channels;
            if (!op_.planar.empty()) lay_out_tensor(result.format.shape);
            if (op_.keeps_alpha && format(first_).shape.channels == 4 && result.channels == 4 &&
                result.type != format(first_).type) {
                refuse("'@alpha keep' needs a result of the input's type");
            }
        } else if (slot.reduction == Reduction::count) {
            const double bins = evaluate(slot.bins).x;
            const bool fits = bins >= 1 && bins <= most_bins;
            if (!fits) refuse("there may be 1 to {} bins, but there are {}", most_bins, bins);
            result.format = {call_.resolve(slot.count_type),
                             {static_cast<std::int64_t>(bins), 1, result.channels, domain.batch, array_axes}};
            if (is_float(result.type)) refuse("an operator that counts must return the bin as an int");
            if (is_float(result.format.type) || size_of(result.format.type) < 4)
                refuse("counts must be u32, i32 or i64");
            if (static_cast<double>(domain.width * domain.height) > highest_of(result.format.type))
                refuse("it counts in {}, which cannot hold the pixels of {}", name_of(result.format.type),
                       describe(domain));
        } else {
            result.format.shape = {result.channels, 1, 1, domain.batch, array_axes};
            if (slot.reduction == Reduction::sum)
                result.format.type = is_float(result.type) ? Type::f64 : Type::i64;
        }
    }

    Call& call_;
    const opdef::Definition& op_;
    std::span<const Given> arguments_;
    int first_ = -1;
};

}  // namespace

Type Call::resolve(const TypeName& name) const {
    switch (name.kind) {
        case TypeName::Kind::fixed: return name.fixed;
        case TypeName::Kind::variable: return variables[name.variable];
        case TypeName::Kind::wide: return wide_of(variables.front());
        case TypeName::Kind::fine: return fine;
        case TypeName::Kind::real: break;
    }
    return std::ranges::any_of(variables, [](Type type) { return size_of(type) == 8; }) ? Type::f64
                                                                                        : Type::f32;
}

std::vector<double> Call::known_weights() const {
    const Reach span = operands[first_image()].span;
    const int table = slot(first_image()).weights;
    const auto taps = static_cast<std::size_t>(span.x) * static_cast<std::size_t>(span.y);
    if (table < 0) return std::vector(taps, 1.0);
    return operands[table].constants.size() == taps ? operands[table].constants : std::vector<double>();
}

bool Call::combines_exactly() const {
    if (first_image() == slot_count()) return false;
    const Type window = operands[first_image()].type, result = operands[op->results.front()].type;
    switch (slot(first_image()).combines) {
        case opdef::Combination::sum: return window != Type::f16 && result != Type::f16;
        case opdef::Combination::min:
        case opdef::Combination::max:
            // Of floats, only the built-ins under an element are known to treat NaNs as `Combiner` does.
            return !is_float(window) || (op->builtin && slot(first_image()).weights >= 0);
        default: return false;
    }
}

int Call::largest_radius() const {
    int radius = 0;
    for (const Operand& operand : operands) radius = std::max({radius, operand.radius.x, operand.radius.y});
    return radius;
}

bool Call::works_on_samples() const {
    const int channels = operands[op->results.front()].channels;
    for (int i = 0; i < slot_count(); ++i) {
        if (opdef::is_image(slot(i).role) && operands[i].channels != channels) return false;
    }
    return !whole_pixel() && !op->has(Role::position) && !(op->keeps_alpha && domain.channels == 4);
}

bool Call::moves_pixels() const {
    if (routine || op->results.size() != 1 || op->scans() || planar || repeats != 1 || shares_source)
        return false;
    const Operand& result = operands[op->results.front()];
    for (int i = 0; i < slot_count(); ++i) {
        if (!takes_image(i)) continue;
        if (!slot(i).moves || operands[i].type != result.type || operands[i].channels != result.channels)
            return false;
    }
    return op->has(Role::sampler);
}

Call bind(std::shared_ptr<const opdef::Definition> op, std::span<const Given> arguments, bool has_f64) {
    Call call;
    call.fine = has_f64 ? Type::f64 : Type::f32;
    call.op = std::move(op);
    Binder(call, arguments).run();
    return call;
}

}  // namespace cloom::graph
