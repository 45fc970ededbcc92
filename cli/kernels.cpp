// `explain`, `bench` and `warm`: the commands that are about a pipeline's kernels.
#include "base/fail.hpp"
#include "detail/pipelines.hpp"
#include "guard.hpp"
#include "json.hpp"
#include "samples.hpp"
#include "timing.hpp"
#include "video.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom::cli {
namespace {

/// Of a video, it takes the first frame.
Job job_on_one_image(const Options& options) {
    const std::vector<std::string> inputs = inputs_in(options);
    Job job = prepare_job(options);
    if (inputs.size() > 1 && !detail::takes_all_inputs(job.pipeline))
        refuse(
            "expected one input, but '{}' follows '{}'; quote the pipeline, and give further inputs with "
            "--with NAME=FILE",
            inputs[1], inputs[0]);
    const std::string first = inputs.empty() ? "" : inputs.front();
    admit({first, {}, inputs}, options);
    if (inputs.empty()) return job;
    job.inputs = job.inputs_with(is_video(first, options) ? first_frame(first, options)
                                                          : load(first, options.loading));
    job.load_others(first, std::span(inputs).subspan(1), options.loading);
    return job;
}

Json to_json(const KernelReport& kernel) {
    return {{"name", kernel.name},
            {"steps", kernel.steps},
            {"schedule", kernel.schedule},
            {"bytes", kernel.bytes},
            {"split_reason", kernel.split_reason.empty() ? Json() : Json(kernel.split_reason)}};
}

double time_with_transfers(const Job& job, int repeats) {
    std::map<std::string, HostImage> sources;
    for (const auto& [name, image] : job.inputs) sources.emplace(name, image);
    const std::vector<Image> first = job.apply(job.inputs).outputs;
    evaluate(first, job.evaluation);
    std::vector<HostImage> targets(first.begin(), first.end());
    return median_microseconds(repeats, [&] {
        std::map<std::string, Image> inputs;
        for (auto& [name, source] : sources) inputs.emplace(name, Image(source.view()));
        const std::vector<Image> outputs = job.apply(inputs).outputs;
        evaluate(outputs, {.fuse = job.evaluation.fuse, .wait = false, .check = job.evaluation.check});
        for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i].read(targets[i].view());
    });
}

std::vector<KernelReport> time_kernels(const Job& job, int repeats) {
    std::vector<KernelReport> kernels;
    std::vector<std::vector<double>> times;
    for (int i = 0; i < repeats; ++i) {
        kernels = profile(job.apply(job.inputs).outputs, job.evaluation);
        times.resize(kernels.size());
        for (std::size_t k = 0; k < kernels.size(); ++k) times[k].push_back(kernels[k].microseconds);
    }
    for (std::size_t k = 0; k < kernels.size(); ++k) kernels[k].microseconds = median(times[k]);
    return kernels;
}

double gigabytes_per_second(const KernelReport& kernel) {
    return kernel.microseconds > 0 ? static_cast<double>(kernel.bytes) / kernel.microseconds / 1000 : 0;
}

}  // namespace

void explain(const Options& options) {
    const Job job = job_on_one_image(options);
    const std::vector<KernelReport> kernels = cloom::explain(job.apply(job.inputs).outputs, job.evaluation);
    if (options.json) {
        Json list = Json::array();
        for (const KernelReport& kernel : kernels) {
            list.push_back(to_json(kernel));
            if (options.source) list.back()["source"] = kernel.source;
        }
        return print_json({{"device", Device().info().name}, {"kernels", list}});
    }
    const auto on_host = std::ranges::count_if(
        kernels, [](const KernelReport& kernel) { return kernel.schedule.starts_with("host step"); });
    const auto on_device = std::ssize(kernels) - on_host;
    fmt::print("{} kernel{} on {}", on_device, on_device == 1 ? "" : "s", Device().info().name);
    fmt::print("{}\n", on_host == 0
                           ? ""
                           : fmt::format(", and {} step{} on the host", on_host, on_host == 1 ? "" : "s"));
    int number = 0;
    for (const KernelReport& kernel : kernels) {
        fmt::print("{}. {}  ({})\n", ++number, fmt::join(kernel.steps, " | "), kernel.schedule);
        if (!kernel.split_reason.empty()) fmt::print("   ends here: {}\n", kernel.split_reason);
        if (options.source && !kernel.source.empty()) fmt::print("\n{}\n", kernel.source);
    }
}

void warm(const Options& options) {
    const Job job = job_on_one_image(options);
    job.others.empty() ? job.pipeline.warm(job.inputs, job.evaluation)
                       : evaluate(job.apply(job.inputs).outputs, job.evaluation);
    fmt::print("programs built for {}: {}; already in the cache: {}\n", Device().info().name,
               counters().programs_built, counters().programs_loaded);
}

void bench(const Options& options) {
    const Job job = job_on_one_image(options);
    const auto compute = [&] { evaluate(job.apply(job.inputs).outputs, job.evaluation); };
    const double cold_ms = median_microseconds(1, compute) / 1000;
    const Counters after_cold = counters();
    const double median_us = median_microseconds(options.repeats, compute);
    const double with_transfers_us = time_with_transfers(job, options.repeats);
    const std::vector<KernelReport> kernels = time_kernels(job, options.repeats);
    if (options.json) {
        Json list = Json::array();
        for (const KernelReport& kernel : kernels) {
            list.push_back(to_json(kernel));
            list.back().update(
                {{"median_us", kernel.microseconds}, {"gb_per_s", gigabytes_per_second(kernel)}});
        }
        return print_json({{"device", Device().info().name},
                           {"median_us", median_us},
                           {"with_transfers_us", with_transfers_us},
                           {"cold_ms", cold_ms},
                           {"programs_built", after_cold.programs_built},
                           {"kernels", list}});
    }
    fmt::print("{}, median of {} runs\n", Device().info().name, options.repeats);
    fmt::print("{:>12.1f} us  with the data on the device\n{:>12.1f} us  with transfers\n", median_us,
               with_transfers_us);
    fmt::print("{:>12.1f} ms  the first time (programs built: {}, from the cache: {})\n\n", cold_ms,
               after_cold.programs_built, after_cold.programs_loaded);
    for (const KernelReport& kernel : kernels) {
        fmt::print("{:>12.1f} us {:>8.1f} GB/s  {}\n", kernel.microseconds, gigabytes_per_second(kernel),
                   fmt::join(kernel.steps, " | "));
    }
}

}  // namespace cloom::cli
