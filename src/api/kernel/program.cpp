#include "api/kernel/program.hpp"

#include "backend/opencl/programs/build_log.hpp"
#include "base/files.hpp"
#include "base/source_file.hpp"

#include <fmt/ranges.h>

namespace cloom {
namespace kernel {
namespace {

constexpr std::size_t longest_source = std::size_t{16} << 20U;

runtime::BuiltProgram compile(runtime::Context& context, const SourceFile& file, const std::string& options) {
    try {
        return runtime::build_program(
            context, {file.text, "-cl-kernel-arg-info " + options, std::string(file.name), describe_kernels});
    } catch (const runtime::BuildError& error) {
        // With an #include, a line of the log may belong to another file.
        const std::string placed =
            find_word(file.text, "include") != std::string_view::npos
                ? ""
                : runtime::placed_errors(error.what(), file.text,
                                         [&](std::size_t offset, std::string_view message) {
                                             return file.message_at(offset, message);
                                         });
        throw UsageError(
            placed.empty() ? fmt::format("the driver cannot build {}; it says:\n{}", file.name, error.what())
                           : placed);
    }
}

std::shared_ptr<Program> build(std::string_view file, std::string_view text, std::string name,
                               const KernelOptions& options) {
    if (text.find('\0') != std::string_view::npos)
        refuse("{}: this is not UTF-8 text; save it as UTF-8", file);
    std::string source = normalize_text(text);
    if (trim(source).empty()) refuse("{} is empty", file);
    runtime::Context& context = runtime::Context::of(options.device ? *options.device : Device());
    const runtime::BuiltProgram built = compile(context, {file, source}, options.build_options);
    Signatures signatures = read_signatures(built.description, source);
    std::vector<std::string> names;
    for (const auto& signature : signatures) names.push_back(signature.first);
    if (names.empty()) refuse("{} has no __kernel function", file);
    if (name.empty() && names.size() > 1)
        refuse("{} has the kernels {}; name one", file, fmt::join(names, ", "));
    if (name.empty()) name = names.front();
    if (!signatures.contains(name))
        refuse("{} has no kernel '{}', only {}{}", file, name, fmt::join(names, ", "),
               suggestion(name, names));
    return std::make_shared<Program>(context, std::move(source), name, std::move(signatures[name]),
                                     runtime::Kernel(context, built.handle.get(), name));
}

}  // namespace
}  // namespace kernel

Kernel Kernel::from_source(std::string_view source, std::string_view name, const KernelOptions& options) {
    return Kernel(kernel::build(unnamed_source, source, std::string(name), options));
}

Kernel Kernel::from_file(const std::filesystem::path& path, std::string_view name,
                         const KernelOptions& options) {
    return Kernel(
        kernel::build(path.string(), read_file(path, kernel::longest_source), std::string(name), options));
}

Device Kernel::device() const {
    return program_->context.device();
}

}  // namespace cloom
