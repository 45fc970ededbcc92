#include "record/recording.hpp"

#include "record/report.hpp"

namespace cloom::exec {

Recording::Recording(std::shared_ptr<const Plan> plan, const Work& work) : plan_(std::move(plan)) {
    for (const PlannedKernel& kernel : *plan_) {
        const graph::Routine* routine = work.graph.call(kernel.group.leader()).routine.get();
        steps_.push_back(routine == nullptr ? fused_step(kernel)
                         : routine->host    ? host_step(kernel)
                                            : whole_kernel_step(kernel));
        if (routine == nullptr || routine->host) continue;
        for (const graph::Array& array : routine->arrays) {
            // One list that is computed already is an ordinary array.
            const std::int64_t batch = array.format.shape.batch;
            if (array.format.is_counted && (!array.is_input || batch > 1))
                counters_ += static_cast<std::size_t>(batch);
        }
    }
}

bool Recording::try_replay(runtime::Context& context, const Work& work, std::vector<KernelReport>* reports) {
    counts_.start(context, counters_);
    if (reports != nullptr) reports->clear();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const PlannedKernel& kernel = (*plan_)[i];
        Run run{.context = context, .work = work, .counts = counts_, .is_profiled = reports != nullptr};
        if (run.is_profiled || runtime::is_tracing())
            run.reports = reports_on(kernel, work, context.limits());
        if (!steps_[i]->runs_on_the_host()) {
            for (const int value : kernel.group.inputs) work.results[value]->storage.send(context);
        }
        if (!steps_[i]->replay(run)) return false;
        if (reports != nullptr) reports->insert(reports->end(), run.reports.begin(), run.reports.end());
        for (const int value : kernel.group.last_uses) {
            if (work.graph.values[value].stage >= 0) work.results[value]->storage = {};
        }
    }
    context.flush();
    return counts_.settle();
}

void Recording::keep_lengths(const Work& work) const {
    for (const Node* node : work.wanted) {
        for (const Result& result : node->results) {
            if (!result.list) continue;
            ListLengths& list = *result.list;
            list.shape = result.format.shape;
            if (list.counter >= 0) {
                const std::span<const int> lengths = counts_.lengths(list.counter, list.shape.batch);
                list.lengths.assign(lengths.begin(), lengths.end());
            }
            if (list.shape.batch == 1) list.shape.height = list.lengths.front();
        }
    }
}

void Recording::discard(const Work& work, bool wanted_too) {
    for (std::size_t i = 0; i < work.results.size(); ++i) {
        const graph::Value& value = work.graph.values[i];
        Result& result = *work.results[i];
        if (value.stage < 0) continue;
        if (wanted_too || !value.wanted) {
            result.storage = {};
        } else if (result.list && result.format.shape.batch == 1) {
            result.storage.keep_rows(result.list->shape.height);
        }
        if (result.list) result.list->counter = -1;
    }
    counts_.stop();
}

void Recording::replay(runtime::Context& context, const Work& work, std::vector<KernelReport>* reports) {
    try {
        while (!try_replay(context, work, reports)) discard(work, true);
        keep_lengths(work);
    } catch (...) {
        discard(work, true);
        throw;
    }
    discard(work, false);
}

}  // namespace cloom::exec
