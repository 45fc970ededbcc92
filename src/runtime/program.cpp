#include "runtime/program.hpp"

#include "base/fail.hpp"
#include "runtime/counts.hpp"
#include "runtime/disk_cache.hpp"

namespace cloom::runtime {
namespace {

cl_int compile(const Context& context, cl_program program, const std::string& options) {
    return cl().BuildProgram(program, 1, &context.hardware().device, options.c_str(), nullptr, nullptr);
}

/// Null if the driver will not have it.
Owned<cl_program> from_binary(Context& context, const std::string& binary, const std::string& options) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    Owned<cl_program> program(cl().CreateProgramWithBinary(context.handle(), 1, &context.hardware().device,
                                                           &size, &bytes, nullptr, nullptr));
    if (program && compile(context, program.get(), options) != CL_SUCCESS) program.reset();
    return program;
}

Owned<cl_program> from_source(Context& context, const std::string& source, const std::string& options) {
    const char* text = source.c_str();
    auto program =
        create("take a program", cl().CreateProgramWithSource, context.handle(), 1, &text, nullptr);
    const cl_int status = compile(context, program.get(), options);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw BuildError(query_text(cl().GetProgramBuildInfo, program.get(), context.hardware().device,
                                    CL_PROGRAM_BUILD_LOG));
    }
    check(status, "build a program");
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

Owned<cl_program> build_program(Context& context, const std::string& source, std::string options) {
    if (context.hardware().rounds_division) options += " -cl-fp32-correctly-rounded-divide-sqrt";
    if (context.hardware().quirks.fails_when_optimised) options += " -cl-opt-disable";
    const DeviceInfo& info = context.hardware().info;
    const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", info.platform, info.name, info.version,
                                        info.driver_version, options, source.size(), source);
    if (const auto binary = disk_cache_is_on() ? load_cached(key) : std::nullopt) {
        if (auto program = from_binary(context, *binary, options)) {
            ++counts.programs_loaded;
            return program;
        }
    }
    auto program = from_source(context, source, options);
    ++counts.programs_built;
    if (const std::string binary = disk_cache_is_on() ? binary_of(program.get()) : ""; !binary.empty())
        store_cached(key, binary);
    return program;
}

Kernel::Kernel(Context& context, cl_program program, const std::string& name)
    : context_(&context),
      kernel_(create("find a kernel", cl().CreateKernel, program, name.c_str())),
      largest_group_(query<std::size_t>(cl().GetKernelWorkGroupInfo, kernel_.get(), context.hardware().device,
                                        CL_KERNEL_WORK_GROUP_SIZE)) {}

void Kernel::set_bytes(std::size_t index, const void* bytes, std::size_t size) const {
    check(cl().SetKernelArg(kernel_.get(), static_cast<cl_uint>(index), size, bytes),
          "set a kernel's argument");
}

Owned<cl_event> Kernel::launch(std::span<const std::size_t> range, std::span<const std::size_t> group,
                               bool timed) const {
    cl_event event = nullptr;
    check(
        cl().EnqueueNDRangeKernel(context_->queue(), kernel_.get(), static_cast<cl_uint>(range.size()),
                                  nullptr, range.data(), group.data(), 0, nullptr, timed ? &event : nullptr),
        "launch a kernel");
    ++counts.kernels_launched;
    return Owned<cl_event>(event);
}

double microseconds_of(cl_event event) {
    check(cl().WaitForEvents(1, &event), "run a kernel");
    const auto time = [&](cl_profiling_info which) {
        return query<cl_ulong>(cl().GetEventProfilingInfo, event, which);
    };
    return static_cast<double>(time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START)) / 1000;
}

}  // namespace cloom::runtime
