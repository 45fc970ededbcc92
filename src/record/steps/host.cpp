// The step for a function on the host.
#include "base/fail.hpp"
#include "memory/transfer.hpp"
#include "record/steps/step.hpp"

#include <algorithm>

namespace cloom::exec {
namespace {

/// An input on the host.
class HostInput {
public:
    HostInput(Run& run, const Result& result)
        : format_(result.format),
          pitch_(result.storage.pitch()),
          rows_(result.storage.rows() / format_.shape.batch),
          held_(result.storage.held()) {
        const std::int64_t batch = format_.shape.batch;
        lengths_.assign(static_cast<std::size_t>(batch), static_cast<int>(rows_));
        if (result.list) {
            const int counter = result.list->counter;
            std::ranges::copy(counter >= 0 ? run.counts.lengths(counter, batch)
                                           : std::span<const int>(result.list->lengths),
                              lengths_.begin());
        }
        if (held_) {
            pitch_ = format_.row_bytes();
            return;
        }
        const std::size_t count = static_cast<std::size_t>((batch - 1) * rows_ + lengths_.back()) * pitch_;
        bytes_ = std::make_unique_for_overwrite<std::byte[]>(count);
        if (count > 0)
            runtime::download(run.context, result.storage.band(), count,
                              {bytes_.get(), Type::u8, {static_cast<std::int64_t>(count)}});
    }

    /// An input of one image serves all.
    ConstView view(std::size_t image) const {
        image = std::min(image, lengths_.size() - 1);
        return {(held_ ? held_->data() : bytes_.get()) + image * static_cast<std::size_t>(rows_) * pitch_,
                format_.type,
                {format_.shape.width, lengths_[image], format_.shape.channels},
                pitch_};
    }

private:
    graph::Format format_;
    std::size_t pitch_;
    std::int64_t rows_;
    Storage::HeldRows held_;
    std::vector<int> lengths_;
    std::unique_ptr<std::byte[]> bytes_;
};

/// `images` has the samples of each image of the batch.
void keep_result(runtime::Context& context, std::vector<std::vector<std::byte>> images, Result& result) {
    graph::Format format = result.format;
    const std::size_t row_bytes = format.row_bytes();
    if (result.list) {
        result.list->counter = -1;
        result.list->lengths.clear();
        for (const auto& samples : images)
            result.list->lengths.push_back(static_cast<int>(samples.size() / row_bytes));
        format.shape.height = std::ranges::max(result.list->lengths);
        if (format.shape.height == 0) return;
    }
    need_one_buffer(format, context.limits());
    result.storage = {context, format};
    const std::size_t each = static_cast<std::size_t>(format.shape.height) * row_bytes;
    if (!result.list && std::ranges::any_of(images, [&](const auto& image) { return image.size() != each; }))
        fail("a host step gave a result of another size than it declared");
    std::vector<std::byte> rows = std::move(images.front());
    rows.resize(images.size() * each);
    for (std::size_t i = 1; i < images.size(); ++i) std::ranges::copy(images[i], &rows[i * each]);
    result.storage.hold(std::move(rows));
    if (!result.list && result.storage.bytes() > Storage::most_held_bytes) result.storage.send(context);
}

class HostStep : public Step {
public:
    explicit HostStep(int stage) : stage_(stage) {}

    bool runs_on_the_host() const override { return true; }

    bool replay(Run& run) override {
        if (!run.counts.settle()) return false;
        const runtime::Clock::time_point start = runtime::Clock::now();
        const graph::Graph& graph = run.work.graph;
        const graph::Call& call = graph.call(stage_);
        std::vector<HostInput> inputs;
        graph.for_inputs(stage_, [&](int, int value) { inputs.emplace_back(run, *run.work.results[value]); });
        const runtime::Clock::time_point downloaded = runtime::Clock::now();
        // For each result, the samples of each image.
        std::vector<std::vector<std::vector<std::byte>>> results(call.op->results.size());
        try {
            for (std::size_t image = 0; std::cmp_less(image, call.routine->batch); ++image) {
                std::vector<ConstView> views;
                for (const HostInput& input : inputs) views.push_back(input.view(image));
                graph::HostResults given = call.routine->host(views);
                for (std::size_t i = 0; i < results.size(); ++i) results[i].push_back(std::move(given.at(i)));
            }
            if (!run.reports.empty()) runtime::trace_host("kernel", run.reports[0].name, downloaded);
            auto result = results.begin();
            graph.for_results(stage_, [&](int, int value) {
                keep_result(run.context, std::move(*result++), *run.work.results[value]);
            });
        } catch (const UsageError& error) {
            refuse("{}: {}", run.work.nodes[stage_]->step_name, error.what());
        }
        if (run.is_profiled)
            run.reports[0].microseconds =
                std::chrono::duration<double, std::micro>(runtime::Clock::now() - start).count();
        return true;
    }

private:
    int stage_;
};

}  // namespace

std::unique_ptr<Step> host_step(const PlannedKernel& kernel) {
    return std::make_unique<HostStep>(kernel.group.anchor);
}

}  // namespace cloom::exec
