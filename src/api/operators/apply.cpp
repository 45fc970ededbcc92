// Turns a call of an operator into nodes.
#include "api/operators/builtins.hpp"
#include "api/operators/numbers.hpp"
#include "api/operators/recipe.hpp"
#include "api/operators/surroundings.hpp"
#include "api/operators/tables.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "graph/bind.hpp"

namespace cloom {
namespace {

Device common_device(const opdef::Definition& op, std::span<const Value* const> values) {
    std::optional<Device> device;
    for (std::size_t slot = 0; slot < values.size(); ++slot) {
        const auto* image = std::get_if<Image>(values[slot]);
        if (image == nullptr) continue;
        if (!op.takes_lists && is_empty_list(image->shape()))
            refuse_argument(op.slots[slot].name, "{} is empty, and needs at least one pixel",
                            op.slots[slot].name);
        if (device && *device != image->device()) {
            refuse_argument(op.slots[slot].name,
                            "the images must be on one device, but the first is on {} and {} is on {}",
                            device->info().name, op.slots[slot].name, image->device().info().name);
        }
        device = image->device();
    }
    return device ? *device : Device();
}

void check_device(const graph::Call& call, const runtime::Context& context) {
    const std::string& name = context.hardware().info.name;
    for (const std::string& extension : call.op->extensions) {
        if (!context.hardware().info.has_extension(extension))
            refuse("this needs the extension {}, which {} lacks", extension, name);
    }
    if (call.op->mentions("double") && !call.op->mentions("cl_khr_fp64") && !context.limits().has_f64)
        refuse("this uses double, but {} lacks cl_khr_fp64", name);
    if (call.op->mentions("Wide") && call.resolve({.kind = opdef::TypeName::Kind::wide}) == Type::i64 &&
        !context.limits().has_i64)
        refuse("this needs i64 arithmetic, but {} lacks cles_khr_int64", name);
    exec::check_size({Type::u8, call.domain}, context);
    for (const graph::Operand& operand : call.operands) {
        if (operand.type == Type::f64 && !context.limits().has_f64)
            refuse("this needs f64 arithmetic, but {} lacks cl_khr_fp64", name);
        if (operand.type == Type::i64 && !context.limits().has_i64)
            refuse("this needs i64 arithmetic, but {} lacks cles_khr_int64", name);
    }
}

std::vector<Image> record(graph::Call call, std::span<const Value* const> values, const Device& device) {
    check_device(call, runtime::Context::of(device));
    std::vector<Image> inputs;
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        if (!call.takes_image(slot)) continue;
        const auto* list = std::get_if<List>(values[slot]);
        inputs.push_back(list != nullptr ? exec::table_on(device, *list, call.operands[slot].type)
                                         : std::get<Image>(*values[slot]));
    }
    return exec::add_node(std::move(call), inputs, device);
}

/// The slots whose values stand for numbers. They are checked, and then given the first image's format.
std::vector<int> slots_with_numbers(const opdef::Definition& op, std::span<const Value* const> values,
                                    std::span<graph::Given> given) {
    std::vector<int> slots;
    const Image* first = nullptr;
    for (std::size_t i = 0; i < values.size() && !op.composite; ++i) {
        const opdef::Slot& slot = op.slots[i];
        if (first == nullptr && opdef::is_image(slot.role)) {
            graph::read_argument(slot, given[i]);
            first = std::get_if<Image>(values[i]);
        } else if (first != nullptr && slot.numbers && exec::stands_for_numbers(slot, values[i], *first)) {
            graph::read_argument(slot, given[i]);
            given[i] = exec::to_given(*first);
            slots.push_back(static_cast<int>(i));
        }
    }
    return slots;
}

std::vector<Image> bind_and_record(const std::shared_ptr<const opdef::Definition>& op,
                                   const std::vector<Argument>& arguments) {
    std::vector<std::string_view> names;
    names.reserve(arguments.size());
    for (const Argument& argument : arguments) names.emplace_back(argument.name);
    const std::vector<int> slots = graph::match_arguments(*op, names);
    std::vector<const Value*> values(op->argument_count);
    std::vector<graph::Given> given(op->argument_count);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        values[slots[i]] = &arguments[i].value;
        // An operator that takes lists must not ask for their lengths, which would compute them.
        const auto* image = op->takes_lists ? std::get_if<Image>(values[slots[i]]) : nullptr;
        given[slots[i]] =
            image != nullptr ? exec::Handles::result(*image).format : exec::to_given(arguments[i].value);
    }
    const Device device = common_device(*op, values);
    const bool has_f64 = runtime::Context::of(device).limits().has_f64;
    const std::vector<int> with_numbers = slots_with_numbers(*op, values, given);
    graph::Call call = graph::bind(op, given, has_f64);
    if (op->composite) return exec::find_builtin(op->name)->composite(call, values);
    if (with_numbers.empty()) return record(std::move(call), values, device);
    std::vector<Value> spread(values.size());
    for (const int slot : with_numbers) {
        spread[slot] =
            exec::spread_over(std::get<Image>(*values[call.first_image()]), values[slot], call, slot);
        values[slot] = &spread[slot];
        given[slot] = exec::to_given(spread[slot]);
    }
    return record(graph::bind(op, given, has_f64), values, device);
}

std::vector<Image> bind_with_further_inputs(const std::shared_ptr<const opdef::Definition>& op,
                                            const std::vector<Argument>& arguments) {
    std::vector<Argument> own;
    std::map<std::string, Image> further;
    for (const Argument& argument : arguments) {
        const auto* image = std::get_if<Image>(&argument.value);
        if (image == nullptr || !graph::names_further_input(*op, argument.name)) {
            own.push_back(argument);
        } else if (!further.emplace(argument.name, *image).second) {
            refuse_argument(argument.name, "{} is given twice", argument.name);
        }
    }
    const exec::FurtherInputs current(further);
    return bind_and_record(op, own);
}

void check_like_first(const std::string& name, const std::vector<Image>& images) {
    const Image &first = images.front(), &last = images.back();
    const auto kind = [](const Image& image) {
        const int channels = image.shape().channels;
        return fmt::format("{} channel{} of {} on {}", channels, channels == 1 ? "" : "s",
                           name_of(image.type()), image.device().info().name);
    };
    if (last.type() != first.type() || last.shape().channels != first.shape().channels ||
        last.device() != first.device())
        refuse_argument(name, "the {} must be of one kind, but {} has {}, and {} has {}", name,
                        detail::name_of_image(0), kind(first), detail::name_of_image(images.size() - 1),
                        kind(last));
}

/// The first of the images stands for them all when the call is bound.
std::vector<Image> bind_with_several(const std::shared_ptr<const opdef::Definition>& op,
                                     const std::vector<Argument>& arguments) {
    const std::string& name = op->slots.front().name;
    std::vector<Argument> own;
    std::vector<Image> images;
    bool are_leading = true;
    for (const Argument& argument : arguments) {
        const auto* image = std::get_if<Image>(&argument.value);
        are_leading = are_leading && image != nullptr && argument.name.empty();
        const bool is_one = are_leading || (image != nullptr && argument.name == name);
        if (!is_one || images.empty()) own.push_back(argument);
        if (!is_one) continue;
        images.push_back(*image);
        check_like_first(name, images);
    }
    const exec::SeveralImages current(images);
    return bind_and_record(op, own);
}

}  // namespace

graph::Given exec::to_given(const Value& value) {
    if (const auto* image = std::get_if<Image>(&value)) return graph::Format{image->type(), image->shape()};
    if (const auto* list = std::get_if<List>(&value)) return list;
    if (const auto* word = std::get_if<std::string>(&value)) return std::string_view(*word);
    if (const auto* number = std::get_if<double>(&value)) return *number;
    return {};
}

std::vector<Image> Operator::apply(const std::vector<Argument>& arguments) const {
    const auto expand = [&] {
        if (definition_->takes_several()) return bind_with_several(definition_, arguments);
        return definition_->takes_further_inputs ? bind_with_further_inputs(definition_, arguments)
                                                 : bind_and_record(definition_, arguments);
    };
    // What a composite calls goes by the composite's name, in messages too.
    if (exec::is_expanding()) return exec::expand_within(expand);
    try {
        return exec::remember(*definition_, arguments, expand);
    } catch (const ArgumentError& error) {
        refuse_argument(error.argument(), "{}: {}", definition_->name, error.what());
    } catch (const UsageError& error) {
        // An error from computing one of the call's own nodes has the name already.
        if (std::string_view(error.what()).starts_with(definition_->name + ": ")) throw;
        refuse("{}: {}", definition_->name, error.what());
    }
}

}  // namespace cloom
