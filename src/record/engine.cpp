#include "record/engine.hpp"

#include "backend/opencl/counts.hpp"
#include "plan/loops.hpp"
#include "record/report.hpp"

#include <algorithm>
#include <map>

namespace cloom::exec {
namespace {

/// A call fixes its sizes and its parameters, which leaves how the calls are linked and how memory is laid
/// out.
void append_calls(std::string& key, const Work& work) {
    append_items(key, work.graph.links);
    for (const Node* node : work.nodes) append_bytes(key, node->call_id);
    for (std::size_t i = 0; i < work.results.size(); ++i) {
        const graph::Value& value = work.graph.values[i];
        const Storage& storage = work.results[i]->storage;
        append_bytes(key, value.wanted, value.aligned, value.holder, storage.pitch(), storage.offset());
    }
}

}  // namespace

Engine& Engine::of(runtime::Context& context) {
    runtime::check_process();
    thread_local Engine* last = nullptr;
    if (last != nullptr && &last->context_ == &context) return *last;
    // Never destroyed, like the contexts.
    static auto* const engines = new std::map<runtime::Context*, Engine*>();
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    Engine*& engine = (*engines)[&context];
    if (engine == nullptr) engine = new Engine(context);
    last = engine;
    return *engine;
}

void Engine::inspect(std::span<const Image> images, const std::function<void(const Work&)>& look) {
    const std::scoped_lock lock(mutex_);
    work_.collect(images);
    look(work_);
}

bool Engine::is_pending(const Image& image) {
    const std::scoped_lock lock(mutex_);
    return Handles::node(image).pending;
}

Storage::HeldRows Engine::held_rows(const Image& image) {
    const std::scoped_lock lock(mutex_);
    return Handles::result(image).storage.held();
}

void Engine::send(const Image& image) {
    const std::scoped_lock lock(mutex_);
    Handles::result(image).storage.send(context_);
}

void Engine::release(Result& result) {
    const std::scoped_lock lock(mutex_);
    result.storage = {};
}

plan::Options Engine::planning_for(const EvaluateOptions& options) const {
    const DeviceLimits& limits = context_.limits();
    return {.fuse = options.fuse && !options.check,
            .serial = plan::prefers_serial(limits),
            .tiles = plan::prefers_tiles(limits),
            .check = options.check,
            .banded = std::ranges::any_of(work_.results, [&](const Result* result) {
                return result->storage.is_banded() || needs_bands(result->format, limits);
            })};
}

std::shared_ptr<Plan> Engine::plan_work(const plan::Options& planning) {
    const DeviceLimits& limits = context_.limits();
    const graph::Graph& graph = work_.graph;
    plan_key_.clear();
    plan::append_plan_key(plan_key_, graph, limits, planning);
    for (const Node* node : work_.nodes) {
        if (node->call->routine) append_program(plan_key_, *node->call->routine);
    }
    return plans_.get(plan_key_, [&] {
        auto made = std::make_shared<Plan>();
        for (plan::Group& group : plan::make_plan(graph, limits, planning)) {
            const graph::Routine* routine = graph.call(group.leader()).routine.get();
            lower::Kernel code;
            if (routine == nullptr || routine->needs_program())
                code = lower::lower_group(group, graph, limits);
            made->push_back({std::move(group), std::move(code), nullptr});
        }
        ++runtime::counts.plans_made;
        return made;
    });
}

void Engine::build(Plan& plan, std::unique_lock<std::mutex>& lock) {
    std::vector<PlannedKernel*> unbuilt;
    std::vector<ProgramCache::Order> orders;
    for (PlannedKernel& kernel : plan) {
        if (!kernel.needs_build()) continue;
        unbuilt.push_back(&kernel);
        orders.push_back({&kernel.code, group_name(kernel.group, work_)});
    }
    lock.unlock();
    const std::vector<std::shared_ptr<const Program>> programs = programs_.get(orders);
    lock.lock();
    // Another thread may have built the plan meanwhile, and recorded its kernels.
    for (std::size_t i = 0; i < unbuilt.size(); ++i) {
        if (unbuilt[i]->needs_build()) unbuilt[i]->program = programs[i];
    }
}

std::shared_ptr<Recording> Engine::record_work(const EvaluateOptions& options,
                                               std::unique_lock<std::mutex>& lock) {
    const plan::Options planning = planning_for(options);
    recording_key_.clear();
    append_bytes(recording_key_, planning.fuse, planning.serial, planning.tiles, planning.check,
                 planning.banded, context_.limits().tuning);
    append_calls(recording_key_, work_);
    if (auto known = recordings_.find(recording_key_)) return known;
    const std::shared_ptr<Plan> plan = plan_work(planning);
    if (std::ranges::any_of(*plan, &PlannedKernel::needs_build)) {
        build(*plan, lock);
        return nullptr;
    }
    const auto record = [&] { return std::make_shared<Recording>(plan, work_); };
    return std::ranges::count(work_.nodes, 0U, &Node::call_id) == 0 ? recordings_.get(recording_key_, record)
                                                                    : record();
}

void Engine::evaluate(std::span<const Image> images, const EvaluateOptions& options,
                      std::vector<KernelReport>* reports) {
    // Dropping an input may run its owner's destructor, which is the user's code, so these go after the lock.
    std::vector<Image> dropped;
    std::unique_lock lock(mutex_);
    for (work_.collect(images); !work_.nodes.empty(); work_.collect(images)) {
        const std::shared_ptr<Recording> recording = record_work(options, lock);
        if (!recording) continue;
        recording->replay(context_, work_, reports);
        for (Node* node : work_.wanted) {
            node->pending = false;
            node->weight.store(0, std::memory_order_relaxed);
            if (dropped.empty()) dropped.swap(node->inputs);
            std::ranges::move(node->inputs, std::back_inserter(dropped));
            node->inputs.clear();
        }
        break;
    }
    lock.unlock();
    dropped.clear();
    if (options.wait) context_.finish();
}

std::vector<KernelReport> Engine::explain(std::span<const Image> images, const EvaluateOptions& options) {
    const std::scoped_lock lock(mutex_);
    work_.collect(images);
    std::vector<KernelReport> reports;
    const std::shared_ptr<Plan> plan = plan_work(planning_for(options));
    for (const PlannedKernel& kernel : *plan)
        std::ranges::move(reports_on(kernel, work_, context_.limits()), std::back_inserter(reports));
    return reports;
}

std::size_t Engine::admit(const Image& image) {
    Node& node = Handles::node(image);
    std::size_t weight = 1;
    for (const Image& input : node.inputs) weight += weight_of(input);
    if (weight > most_pending) {
        // The sum counts a shared node once for each reader.
        const std::scoped_lock lock(mutex_);
        work_.collect({&image, 1});
        weight = work_.nodes.size();
    }
    node.weight.store(weight, std::memory_order_relaxed);
    return weight;
}

std::vector<Image> Engine::due_behind(std::span<const Image> images) {
    const std::scoped_lock lock(mutex_);
    work_.collect(images);
    const auto later = work_.nodes.begin() + plan::stages_to_run_early(work_.graph);
    if (later == work_.nodes.end()) return {images.begin(), images.end()};
    std::vector<Image> due;
    for (auto node = later; node != work_.nodes.end(); ++node) {
        std::ranges::copy_if((*node)->inputs, std::back_inserter(due), [&](const Image& input) {
            return std::find(work_.nodes.begin(), later, &Handles::node(input)) != later;
        });
    }
    return due;
}

}  // namespace cloom::exec
