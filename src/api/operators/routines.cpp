#include "detail/routines.hpp"

#include "api/foreign.hpp"
#include "api/operators/recipe.hpp"
#include "base/fail.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "primitives.hpp"
#include "record/engine.hpp"

#include <algorithm>

namespace cloom::detail {
namespace {

using exec::Handles;
using Passed = graph::LaunchArgument::Kind;

template <class T>
graph::LaunchArgument by_value(Passed kind, const T& value) {
    return {kind, 0, {reinterpret_cast<const char*>(&value), sizeof value}};
}

/// Routines take memory of cloom's own, with padded rows, so a caller's is copied first.
Image in_own_memory(const Image& image) {
    return Handles::node(image).is_irregular ? exec::copy_of(image) : image;
}

std::vector<Image> add_routine(graph::Routine routine, const std::vector<Image>& inputs,
                               std::span<const int> results, const Device& device) {
    const runtime::Context& context = runtime::Context::of(device);
    for (const graph::Array& array : routine.arrays) {
        if (!array.fuses || !routine.row_blocks) exec::need_one_buffer(array.format, context.limits());
    }
    return exec::add_node(graph::call_of(std::move(routine), results), inputs, device);
}

}  // namespace

const graph::Format& format_of(const Image& image) {
    return Handles::result(image).format;
}

bool is_computed(const Image& image) {
    exec::forget_expansion();
    return !exec::Engine::of(*Handles::node(image).context).is_pending(image);
}

DeviceLimits limits_for(const Image& image) {
    DeviceLimits limits = Handles::node(image).context->limits();
    // llvmpipe, the CPU that takes a GPU's schedules, runs a kernel only in groups far below its stated
    // limit.
    if (!limits.is_cpu && is_on_a_cpu(image))
        limits.work_group_size = std::min<std::size_t>(limits.work_group_size, 32);
    exec::note_schedules(limits);
    limits.is_cpu = plan::prefers_serial(limits);
    return limits;
}

void need_one_buffer(const graph::Format& format, const Image& like) {
    exec::need_one_buffer(format, Handles::node(like).context->limits());
}

std::string_view core_source(std::string_view name) {
    return core::kernel_source(name);
}

graph::Format list_format(Type type, std::int64_t columns, std::int64_t batch) {
    return {type, {columns, 0, 1, batch}, true};
}

WholeKernel::WholeKernel(const Image& like, std::vector<std::string_view> sources, std::string_view defines)
    : device_(like.device()), batch_axis_(format_of(like).shape.kept_axes & Shape::batch_axis) {
    routine_.batch = format_of(like).shape.batch;
    routine_.sources = std::move(sources);
    define(defines);
}

void WholeKernel::define(std::string_view defines) {
    for (std::string& macro : split(defines, ' ')) {
        macro.at(macro.find('=')) = ' ';
        routine_.defines += fmt::format("#define {}\n", macro);
    }
}

Array WholeKernel::add(graph::Array array) {
    routine_.arrays.push_back(std::move(array));
    return {static_cast<int>(routine_.arrays.size()) - 1};
}

Array WholeKernel::input(const Image& image) {
    for (const auto& [given, array] : inputs_) {
        if (&Handles::result(given) == &Handles::result(image) && !routine_.arrays[array.index].fuses)
            return array;
    }
    return inputs_.emplace_back(image, add({.format = format_of(image), .is_input = true})).second;
}

Array WholeKernel::blank(Type type, Size size, int channels) {
    return blank({type, {size.width, size.height, channels, batch()}});
}

Array WholeKernel::blank(const graph::Format& format) {
    return add({.format = format});
}

Array WholeKernel::zeros(Type type, Size size, int channels) {
    return add({.format = {type, {size.width, size.height, channels, batch()}}, .starts_as_zeros = true});
}

Array WholeKernel::statistic(Type type, std::int64_t count, bool starts_as_zeros) {
    return add({.format = {type, {count, 1, 1, batch(), Shape::column_axis | batch_axis_}},
                .starts_as_zeros = starts_as_zeros});
}

Array WholeKernel::copy_of(const Image& image) {
    return add({.format = format_of(image), .starts_as = input(image).index});
}

Array WholeKernel::fused_input(std::string name, const Image& image) {
    if (image.type() == Type::f64 && !runtime::Context::of(device_).limits().has_f64)
        refuse("this needs f64 arithmetic, but {} lacks cl_khr_fp64", device_.info().name);
    return inputs_
        .emplace_back(
            image,
            add({.format = format_of(image), .is_input = true, .fuses = true, .name = std::move(name)}))
        .second;
}

Array WholeKernel::fused_result(std::string name, Type type, Size size, int channels) {
    return fused_result(std::move(name), {type, {size.width, size.height, channels, batch()}});
}

Array WholeKernel::fused_result(std::string name, const graph::Format& format) {
    return add({.format = format, .fuses = true, .name = std::move(name)});
}

Workspace WholeKernel::workspace(std::int64_t tiles, int group_size, std::size_t bytes, double taps) {
    // Some drivers keep a little local memory for themselves.
    constexpr std::uint64_t reserved_bytes = 256;
    // Long work is queued some rows of the grid at a time.
    constexpr std::int64_t most_across = 256;
    constexpr std::uint64_t most_scratch_bytes = 1U << 28U;
    const DeviceLimits& limits = runtime::Context::of(device_).limits();
    const bool is_local = bytes + reserved_bytes <= limits.local_memory_bytes;
    define(is_local ? "WORKSPACE_IS_LOCAL=1" : "WORKSPACE_IS_LOCAL=0");
    if (is_local) {
        const std::int64_t down = divide_up(tiles, most_across);
        return {work_groups(divide_up(tiles, down), down, group_size, taps), pass(LocalBytes{bytes})};
    }
    const std::size_t pitch = round_up<std::size_t>(bytes, 128);
    const auto room =
        static_cast<std::int64_t>(std::min(most_scratch_bytes, limits.largest_allocation) / pitch);
    const std::int64_t groups =
        std::clamp<std::int64_t>(room / batch(), 1, std::min<std::int64_t>(tiles, 4 * limits.compute_units));
    return {work_groups(groups, 1, group_size, taps * static_cast<double>(divide_up(tiles, groups))),
            pass(blank({Type::u8, {static_cast<std::int64_t>(pitch), groups, 1, batch()}}))};
}

Array WholeKernel::scratch(Type type, std::int64_t columns, Length rows) {
    return add({.format = {type, {columns, 0, 1, batch()}}, .rows = rows});
}

Array WholeKernel::list(Type type, std::int64_t columns, Length room, bool starts_as_zeros) {
    return add(
        {.format = list_format(type, columns, batch()), .rows = room, .starts_as_zeros = starts_as_zeros});
}

Array WholeKernel::list_like(Type type, std::int64_t columns, Array other) {
    const std::int64_t rows = routine_.arrays[other.index].format.shape.height;
    return rows > 0 ? add({.format = {type, {columns, rows, 1, batch()}}})
                    : list(type, columns, other.rows());
}

Array WholeKernel::joined_list(Type type, std::int64_t columns, Length room) {
    return add({.format = {type, {columns, 0}, true, batch()}, .rows = room});
}

Array WholeKernel::refusal(std::string message) {
    return add({.format = list_format(Type::i32, 1, 1), .refusal = std::move(message)});
}

graph::LaunchArgument WholeKernel::pass(Array array) {
    return {Passed::array, static_cast<std::size_t>(array.index)};
}

graph::LaunchArgument WholeKernel::pass(LocalBytes bytes) {
    return {Passed::local, bytes.count};
}

graph::LaunchArgument WholeKernel::pass(int number) {
    return by_value(Passed::integer, number);
}

graph::LaunchArgument WholeKernel::pass(double number) {
    return by_value(Passed::real, static_cast<float>(number));
}

graph::LaunchArgument WholeKernel::pass(Size size) {
    return by_value(Passed::size, size);
}

std::vector<Image> WholeKernel::finish(const std::vector<Array>& results) {
    std::vector<Image> inputs;
    for (const auto& input : inputs_) inputs.push_back(in_own_memory(input.first));
    std::vector<int> indices(results.size());
    std::ranges::transform(results, indices.begin(), &Array::index);
    return add_routine(std::move(routine_), inputs, indices, device_);
}

std::vector<Image> host_step(std::string name, const std::vector<Image>& inputs,
                             const std::vector<graph::Format>& results, graph::HostFunction function) {
    graph::Routine routine;
    routine.batch = results.front().shape.batch;
    routine.host = std::move(function);
    routine.host_name = std::move(name);
    std::vector<Image> own;
    for (const Image& input : inputs) {
        routine.arrays.push_back({.format = format_of(input), .is_input = true});
        own.push_back(in_own_memory(input));
    }
    std::vector<int> indices;
    for (const graph::Format& format : results) {
        indices.push_back(static_cast<int>(routine.arrays.size()));
        routine.arrays.push_back({.format = format});
    }
    return add_routine(std::move(routine), own, indices, inputs.front().device());
}

}  // namespace cloom::detail
