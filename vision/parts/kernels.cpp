#include "parts/kernels.hpp"

#include "api/foreign.hpp"
#include "backend/opencl/programs/program.hpp"
#include "base/lru.hpp"
#include "memory/transfer.hpp"
#include "record/node.hpp"

#include <map>

namespace cloom {

void add_vision_operators() {
    static const std::span<const exec::Builtin> table = vision::builtins();
    exec::add_builtins(&table);
}

namespace vision {
namespace {

/// About 10 ms of a slow compute unit.
constexpr double taps_per_unit = 1 << 26;

const exec::Storage& storage_of(const Image& image) {
    return exec::Handles::result(image).storage;
}

/// Computed, in one buffer, with rows that start at multiples of 16 bytes.
Image ready(const Image& image) {
    Image own = exec::computed(image);
    if (!storage_of(own).is_aligned()) own = exec::computed(exec::copy_of(own));
    if (storage_of(own).is_banded())
        refuse("it cannot run in bands, but needs an array of {}, {}, which no buffer of the device holds",
               describe(own.shape()), name_of(own.type()));
    return own;
}

}  // namespace

struct Kernels::Program {
    runtime::BuiltProgram built;
    std::map<std::string, runtime::Kernel> entries = {};
    /// Held from setting the first argument to the launch.
    std::mutex mutex = {};
};

Kernels::Kernels(const Device& device, std::string_view file, const std::string& options) : device_(device) {
    // Never destroyed, like the contexts.
    static auto* const programs = new Lru<std::shared_ptr<Program>>(128);
    static std::mutex mutex;
    runtime::Context& context = runtime::Context::of(device);
    const std::scoped_lock lock(mutex);
    program_ = programs->get(fmt::format("{} {} {}", fmt::ptr(&context), file, options), [&] {
        auto program = std::make_shared<Program>();
        program->built = runtime::build_program(
            context, {fmt::format("{}{}", fixed_source("prelude.cl"), fixed_source(file)),
                      "-cl-single-precision-constant " + options, std::string(file)});
        return program;
    });
}

Image Kernels::blank(Type type, Size size, int channels) const {
    return ready(exec::blank_image(type, {size.width, size.height, channels}, device_));
}

Image Kernels::zeros(Type type, Size size, int channels) const {
    Image image = blank(type, size, channels);
    runtime::clear(runtime::Context::of(device_), storage_of(image).band(), storage_of(image).bytes());
    return image;
}

int Kernels::largest_group(const char* name, int wanted) const {
    runtime::Context& context = runtime::Context::of(device_);
    const std::scoped_lock lock(program_->mutex);
    const auto entry = program_->entries.try_emplace(name, context, program_->built.handle.get(), name).first;
    return static_cast<int>(std::min(
        {static_cast<std::size_t>(wanted), entry->second.largest_group(), context.limits().work_group_size}));
}

void Kernels::queue(const char* name, const Grid& grid, std::vector<Argument> arguments) const {
    runtime::Context& context = runtime::Context::of(device_);
    for (Argument& argument : arguments) {
        if (auto* image = std::get_if<Image>(&argument)) *image = ready(*image);
    }
    const auto most = static_cast<std::size_t>(largest_group(name, 128));
    const std::scoped_lock lock(program_->mutex);
    const runtime::Kernel& entry = program_->entries.at(name);
    std::size_t index = 0;
    for (const Argument& argument : arguments) {
        if (const auto* number = std::get_if<int>(&argument)) entry.set(index++, *number);
        if (const auto* number = std::get_if<double>(&argument))
            entry.set(index++, static_cast<float>(*number));
        if (const auto* size = std::get_if<Size>(&argument)) entry.set(index++, *size);
        if (const auto* image = std::get_if<Image>(&argument)) {
            entry.set(index++, storage_of(*image).band().handle());
            entry.set(index++, static_cast<int>(storage_of(*image).pitch()));
        }
    }

    const std::size_t across = grid.group > 0           ? grid.group
                               : grid.items.height == 1 ? most
                                                        : std::min<std::size_t>(most, 32);
    const bool is_flat = grid.group > 0 || context.hardware().info.largest_work_group_sides.at(1) < 4;
    const std::array group{across, is_flat ? 1 : most / across};
    const std::array end{round_up<std::size_t>(grid.items.width, group[0]),
                         round_up<std::size_t>(grid.items.height, group[1])};
    const double rows =
        taps_per_unit * context.limits().compute_units / (grid.taps * static_cast<double>(end[0]));
    const std::size_t step =
        round_up(static_cast<std::size_t>(std::clamp<double>(rows, 1, grid.items.height)), group[1]);
    for (std::array<std::size_t, 2> offset{}; offset[1] < end[1]; offset[1] += step) {
        entry.launch(std::array{end[0], std::min(step, end[1] - offset[1])}, group, offset.data())
            .note("kernel", name, 0);
        context.flush();
    }
}

Operator operator_in(std::string_view file) {
    return Operator::from_source(fixed_source(file));
}

Size size_of_picture(const char* name, const Image& picture) {
    const Shape& shape = picture.shape();
    if (shape.batch != 1 || shape.height == 0 || std::max(shape.width, shape.height) > 32768 ||
        shape.width * shape.height > 1 << 28)
        refuse_argument(
            name, "{} must be one picture of 1 to 32,768 pixels a side and at most 2^28 in all, but is {}",
            name, describe(shape));
    return {static_cast<int>(shape.width), static_cast<int>(shape.height)};
}

void check_alike(const Image& first, const char* name, const Image& second) {
    if (second.shape() != first.shape())
        refuse_argument(name, "{} must be {}, as the first image is, but is {}", name,
                        describe(first.shape()), describe(second.shape()));
}

}  // namespace vision
}  // namespace cloom
