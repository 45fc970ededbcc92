#include "record/engine.hpp"

#include "backend/opencl/counts.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"
#include "record/mistakes.hpp"
#include "record/report.hpp"

#include <algorithm>
#include <map>

namespace cloom::exec {
namespace {

constexpr std::size_t most_pending = 256;

}  // namespace

Engine& Engine::of(runtime::Context& context) {
    runtime::check_process();
    // Never destroyed, like the contexts.
    static auto* const engines = new std::map<runtime::Context*, Engine*>();
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    Engine*& engine = (*engines)[&context];
    if (engine == nullptr) engine = new Engine(context);
    return *engine;
}

void Engine::inspect(std::span<const Image> images, const std::function<void(const Work&)>& look) {
    const std::scoped_lock lock(mutex_);
    work_.collect(images);
    look(work_);
}

std::shared_ptr<Engine::Plan> Engine::plan_work(const EvaluateOptions& options) {
    const DeviceLimits& limits = context_.limits();
    const plan::Options planning{.fuse = options.fuse && !options.check,
                                 .serial = plan::prefers_serial(limits),
                                 .check = options.check,
                                 .banded = std::ranges::any_of(work_.results, [&](const Result* result) {
                                     return result->storage.is_banded() ||
                                            needs_bands(result->format, limits);
                                 })};
    key_.clear();
    plan::append_plan_key(key_, work_.graph, limits, planning);
    return plans_.get(key_, [&] {
        auto made = std::make_shared<Plan>();
        for (plan::Group& group : plan::make_plan(work_.graph, limits, planning)) {
            emit::Kernel code = emit::emit_kernel(group, work_.graph, limits);
            made->push_back({std::move(group), std::move(code), nullptr});
        }
        ++runtime::counts.plans_made;
        return made;
    });
}

void Engine::build(PlannedKernel& kernel) {
    kernel.program = programs_.get(kernel.code.source, [&] {
        runtime::BuiltProgram program;
        try {
            program = runtime::build_program(context_, {kernel.code.source, "-cl-single-precision-constant",
                                                        report_on(kernel, work_, context_.limits()).name});
        } catch (const runtime::BuildError& error) {
            refuse_build(kernel.code, error.what());
        }
        Program entries;
        for (const std::string& name : kernel.code.entries)
            entries.emplace_back(context_, program.handle.get(), name);
        return std::make_shared<const Program>(std::move(entries));
    });
}

void Engine::run(Plan& plan, std::vector<KernelReport>* reports) {
    for (PlannedKernel& kernel : plan) {
        if (!kernel.program) build(kernel);
    }
    for (const PlannedKernel& kernel : plan) {
        std::vector<runtime::Command> commands;
        launch(kernel, work_, context_, reports != nullptr || runtime::is_tracing() ? &commands : nullptr);
        if (!commands.empty()) {
            KernelReport report = report_on(kernel, work_, context_.limits());
            for (runtime::Command& command : commands) {
                if (reports != nullptr) report.microseconds += command.microseconds();
                command.note("kernel", report.name, report.bytes);
            }
            if (reports != nullptr) reports->push_back(std::move(report));
        }
        for (const int value : kernel.group.last_uses) {
            if (work_.graph.values[value].stage >= 0) work_.results[value]->storage = {};
        }
    }
    context_.flush();
}

void Engine::discard(bool wanted_too) {
    for (std::size_t i = 0; i < work_.results.size(); ++i) {
        const graph::Value& value = work_.graph.values[i];
        if (value.stage >= 0 && (wanted_too || !value.wanted)) work_.results[i]->storage = {};
    }
}

void Engine::evaluate(std::span<const Image> images, const EvaluateOptions& options,
                      std::vector<KernelReport>* reports) {
    std::unique_lock lock(mutex_);
    work_.collect(images);
    if (!work_.nodes.empty()) {
        try {
            run(*plan_work(options), reports);
        } catch (...) {
            discard(true);
            throw;
        }
        discard(false);
    }
    for (const Image& image : images) Handles::node(image).pending = false;
    for (const Image& image : images) {
        // Dropping an input may run its owner's destructor, which is the user's code: not under the lock.
        std::vector<Image> inputs = std::move(Handles::node(image).inputs);
        lock.unlock();
        inputs.clear();
        lock.lock();
    }
    lock.unlock();
    if (options.wait) context_.finish();
}

std::vector<KernelReport> Engine::explain(std::span<const Image> images, const EvaluateOptions& options) {
    const std::scoped_lock lock(mutex_);
    work_.collect(images);
    const std::shared_ptr<Plan> plan = plan_work(options);
    std::vector<KernelReport> reports;
    for (const PlannedKernel& kernel : *plan) reports.push_back(report_on(kernel, work_, context_.limits()));
    return reports;
}

void Engine::admit(const Image& image) {
    Node& node = Handles::node(image);
    {
        const std::scoped_lock lock(mutex_);
        node.weight = 1;
        for (const Image& input : node.inputs)
            node.weight += Handles::node(input).pending ? Handles::node(input).weight : 0;
        if (node.weight <= most_pending) return;
        // The sum counts a shared node once for each reader.
        work_.collect({&image, 1});
        node.weight = work_.nodes.size();
        if (node.weight <= most_pending) return;
    }
    evaluate({&image, 1}, {.wait = false});
}

}  // namespace cloom::exec
