#include "backend/opencl/programs/program.hpp"

#include "backend/opencl/counts.hpp"
#include "backend/opencl/programs/builtins.hpp"
#include "backend/opencl/programs/disk_cache.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <mutex>

namespace cloom::runtime {
namespace {

bool mentions(std::string_view source, std::string_view word) {
    return find_word(source, word) != std::string_view::npos;
}

cl_int compile(const Context& context, cl_program program, const std::string& options) {
    return cl().BuildProgram(program, 1, &context.hardware().device, options.c_str(), nullptr, nullptr);
}

/// Null if the driver will not have it.
Owned<cl_program> from_binary(Context& context, std::string_view binary, const std::string& options) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    Owned<cl_program> program(cl().CreateProgramWithBinary(context.handle(), 1, &context.hardware().device,
                                                           &size, &bytes, nullptr, nullptr));
    if (program && compile(context, program.get(), options) != CL_SUCCESS) program.reset();
    return program;
}

Owned<cl_program> take_source(Context& context, const std::string& source) {
    const char* text = source.c_str();
    return create("take a program", cl().CreateProgramWithSource, context.handle(), 1, &text, nullptr);
}

Owned<cl_program> from_source(Context& context, std::string_view source, const std::string& options) {
    auto program = take_source(context, std::string(source));
    const cl_int status = compile(context, program.get(), options);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw BuildError(query_text(cl().GetProgramBuildInfo, program.get(), context.hardware().device,
                                    CL_PROGRAM_BUILD_LOG));
    }
    check(status, "build a program");
    return program;
}

bool may_skip_header(const Context& context, const BuildRequest& request) {
    // An included file may call anything, and halves would silently take the functions of floats.
    constexpr std::array need_header{"include", "cl_khr_fp16", "image2d_t"};
    return context.hardware().quirks.builds_slowly && request.is_generated && !debug_switch("whole_header") &&
           std::ranges::none_of(need_header,
                                [&](const char* word) { return mentions(request.source, word); });
}

/// Null if the source does not build with cloom's declarations in place of the driver's header.
Owned<cl_program> without_header(Context& context, std::string_view source, const std::string& options) {
    auto program = take_source(context, with_declarations(source));
    if (compile(context, program.get(), options + without_clangs_header) != CL_SUCCESS) program.reset();
    return program;
}

/// Empty if the driver gives none.
std::string binary_of(cl_program program) {
    std::size_t size = 0;
    if (cl().GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS)
        return {};
    std::string binary(size, '\0');
    char* bytes = binary.data();
    return cl().GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes),
                               nullptr) == CL_SUCCESS
               ? binary
               : "";
}

}  // namespace

BuiltProgram build_program(Context& context, const BuildRequest& request) {
    static std::mutex only_builder;
    std::unique_lock turn(only_builder, std::defer_lock);
    if (context.hardware().quirks.builds_one_at_a_time) turn.lock();
    const Clock::time_point start = Clock::now();
    std::string options = request.options;
    if (context.hardware().rounds_division) options += " -cl-fp32-correctly-rounded-divide-sqrt";
    if (context.hardware().quirks.fails_when_optimised || debug_switch("no_optimiser"))
        options += " -cl-opt-disable";
    const DeviceInfo& info = context.hardware().info;
    const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", info.platform, info.name, info.version,
                                        info.driver_version, options, request.source.size(), request.source);
    // The key would not show a change to an included file.
    const bool is_cached = disk_cache_is_on() && !mentions(request.source, "include");
    // An entry is the description, a zero and the binary. A program that needs no header is found so soon in
    // the driver's own cache that its entry holds no binary.
    if (const auto entry = is_cached ? load_cached(key) : std::nullopt) {
        const std::size_t end = entry->find('\0');
        const std::string_view binary = std::string_view(*entry).substr(end + 1);
        if (auto program = binary.empty() ? without_header(context, request.source, options)
                                          : from_binary(context, binary, options)) {
            ++counts.programs_loaded;
            trace_host("build", "load " + request.name, start);
            return {std::move(program), entry->substr(0, end)};
        }
    }
    BuiltProgram built;
    if (may_skip_header(context, request)) built.handle = without_header(context, request.source, options);
    const bool needs_binary = !built.handle;
    if (!built.handle) built.handle = from_source(context, request.source, options);
    ++counts.programs_built;
    if (request.describe) built.description = request.describe(built.handle.get());
    if (is_cached) {
        const std::string binary = needs_binary ? binary_of(built.handle.get()) : "";
        if (!needs_binary || !binary.empty()) store_cached(key, built.description + '\0' + binary);
    }
    trace_host("build", "build " + request.name, start);
    return built;
}

Kernel::Kernel(Context& context, cl_program program, const std::string& name)
    : context_(&context),
      kernel_(create("find a kernel", cl().CreateKernel, program, name.c_str())),
      largest_group_(query<std::size_t>(cl().GetKernelWorkGroupInfo, kernel_.get(), context.hardware().device,
                                        CL_KERNEL_WORK_GROUP_SIZE)) {}

void Kernel::set_bytes(std::size_t index, const void* bytes, std::size_t size, std::string_view name) const {
    const cl_int status = cl().SetKernelArg(kernel_.get(), static_cast<cl_uint>(index), size, bytes);
    if (status == CL_INVALID_ARG_SIZE && !name.empty()) refuse("'{}' does not have {} bytes", name, size);
    check(status, "set a kernel's argument");
}

Command Kernel::launch(std::span<const std::size_t> range, std::span<const std::size_t> group,
                       const std::size_t* offset, bool timed) const {
    Command command(*context_, timed);
    context_->insist("launch a kernel", [&] {
        return cl().EnqueueNDRangeKernel(context_->queue(), kernel_.get(), static_cast<cl_uint>(range.size()),
                                         offset, range.data(), group.data(), 0, nullptr, command.event());
    });
    ++counts.kernels_launched;
    return command;
}

}  // namespace cloom::runtime
