// Turns a call of an operator into nodes.
#include "base/fail.hpp"
#include "exec/builtins.hpp"
#include "exec/engine.hpp"
#include "exec/tables.hpp"
#include "graph/bind.hpp"

#include <atomic>

namespace cloom {
namespace {

using exec::Handles;

/// The call that the user made. What a composite calls in turn goes by its name, in messages and reports.
class UserStep {
public:
    explicit UserStep(const std::string& operator_name) : name(operator_name) {
        static std::atomic<std::uint64_t> last_id = 0;
        if (current != nullptr) return;
        current = this;
        id = ++last_id;
    }
    ~UserStep() {
        if (current == this) current = nullptr;
    }
    UserStep(const UserStep&) = delete;
    UserStep& operator=(const UserStep&) = delete;

    static inline thread_local const UserStep* current = nullptr;
    const std::string& name;
    std::uint64_t id = 0;
};

Device common_device(const opdef::Definition& op, std::span<const Value* const> values) {
    std::optional<Device> device;
    for (std::size_t slot = 0; slot < values.size(); ++slot) {
        const auto* image = std::get_if<Image>(values[slot]);
        if (image == nullptr) continue;
        if (device && *device != image->device()) {
            refuse_argument(op.slots[slot].name,
                            "the images must be on one device, but the first is on {} and {} is on {}",
                            device->info().name, op.slots[slot].name, image->device().info().name);
        }
        device = image->device();
    }
    return device ? *device : Device();
}

void check_device_types(const graph::Call& call, const runtime::Context& context) {
    for (const graph::Operand& operand : call.operands) {
        const std::string& name = context.hardware().info.name;
        if (operand.type == Type::f64 && !context.limits().has_f64)
            refuse("this needs f64 arithmetic, but {} lacks cl_khr_fp64", name);
        if (operand.type == Type::i64 && !context.limits().has_i64)
            refuse("this needs i64 arithmetic, but {} lacks cles_khr_int64", name);
    }
}

std::vector<Image> record(graph::Call call, std::span<const Value* const> values) {
    const Device device = common_device(*call.op, values);
    const auto node = std::make_shared<exec::Node>();
    node->context = &runtime::Context::of(device);
    check_device_types(call, *node->context);
    for (int slot = 0; slot < call.slot_count(); ++slot) {
        if (!call.takes_image(slot)) continue;
        const auto* list = std::get_if<List>(values[slot]);
        node->inputs.push_back(list != nullptr ? exec::table_on(device, *list, call.operands[slot].type)
                                               : std::get<Image>(*values[slot]));
    }
    std::vector<Image> results;
    for (const int slot : call.op->results) {
        const graph::Format& format = call.operands[slot].format;
        results.push_back(Handles::image(node, static_cast<int>(node->results.size())));
        node->results.push_back({format});
    }
    node->pending = true;
    node->call = std::move(call);
    node->step = UserStep::current->id;
    node->step_name = UserStep::current->name;
    exec::Engine::of(*node->context).admit(results.front());
    return results;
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
        given[slots[i]] = exec::to_given(arguments[i].value);
    }
    graph::Call call = graph::bind(op, given);
    if (op->composite) return {exec::find_builtin(op->name)->composite(call, values)};
    return record(std::move(call), values);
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
    const UserStep step(definition_->name);
    if (UserStep::current != &step) return bind_and_record(definition_, arguments);
    try {
        return bind_and_record(definition_, arguments);
    } catch (const ArgumentError& error) {
        refuse_argument(error.argument(), "{}: {}", step.name, error.what());
    } catch (const UsageError& error) {
        refuse("{}: {}", step.name, error.what());
    }
}

}  // namespace cloom
