#include "job.hpp"
#include "samples.hpp"

#include <cloom/io.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cloom::cli {
namespace {

struct Target {
    Image image;
    std::string file;
};

/// Several statistics, such as a minimum and a maximum, become the rows of one array.
Image as_one(const std::vector<Image>& images, const EvaluateOptions& evaluation) {
    const Image& first = images.front();
    if (images.size() == 1) return first;
    const auto stacks = [&](const Image& image) {
        return image.type() == first.type() && image.shape() == first.shape() &&
               image.shape().dims().size() == 1;
    };
    if (!std::ranges::all_of(images, stacks)) {
        throw UsageError(fmt::format(
            "the pipeline has {} results; name them, as in 'a, b = ...', and write each with -o NAME=FILE",
            images.size()));
    }
    evaluate(images, evaluation);
    std::vector<std::byte> rows;
    for (const Image& image : images) {
        const HostImage row(image);
        rows.insert(rows.end(), row.bytes.begin(), row.bytes.end());
    }
    return Image(ConstView{
        rows.data(), first.type(), {first.shape().width, static_cast<std::int64_t>(images.size())}});
}

std::vector<Target> outputs_for(const Options& options, const Pipeline::Results& results,
                                const EvaluateOptions& evaluation) {
    std::vector<Target> outputs;
    std::set<std::filesystem::path> taken;
    for (const std::string& text : options.outputs) {
        const auto named = split_assignment(text);
        if (named && !results.named.contains(named->name)) {
            throw UsageError(
                fmt::format("the pipeline names no result '{}'; for a file called '{}', write './{}'",
                            named->name, text, text));
        }
        outputs.push_back(named ? Target{results.named.at(named->name), named->file}
                                : Target{as_one(results.outputs, evaluation), text});
        if (!taken
                 .insert(std::filesystem::absolute("." / std::filesystem::path(outputs.back().file))
                             .lexically_normal())
                 .second) {
            throw UsageError(fmt::format("two outputs would be written to '{}'", outputs.back().file));
        }
    }
    return outputs;
}

void print_statistics(const std::vector<Image>& images, const EvaluateOptions& evaluation) {
    constexpr std::int64_t longest_printed = 65536;
    for (const Image& image : images) {
        const Shape& shape = image.shape();
        if ((shape.kept_axes & Shape::row_axis) != 0 || shape.width > longest_printed)
            throw UsageError("the result is an image; say where it goes with -o FILE");
    }
    evaluate(images, evaluation);
    for (const Image& image : images) fmt::print("{}", to_text(HostImage(image)));
}

}  // namespace

void run(const Options& options) {
    const Job job = prepare_job(options);
    const Pipeline::Results results = job.pipeline.apply(job.inputs);
    if (options.outputs.empty()) return print_statistics(results.outputs, job.evaluation);
    const std::vector<Target> outputs = outputs_for(options, results, job.evaluation);
    std::vector<Image> images;
    images.reserve(outputs.size());
    for (const Target& output : outputs) images.push_back(output.image);
    evaluate(images, job.evaluation);
    for (const Target& output : outputs) save(output.image, output.file);
}

}  // namespace cloom::cli
