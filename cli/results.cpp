#include "results.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "detail/routines.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "json.hpp"
#include "samples.hpp"
#include "tables.hpp"
#include "tasks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

namespace cloom::cli {
namespace {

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

}  // namespace

std::vector<Assignment> all_outputs_in(const Options& options) {
    std::vector<Assignment> outputs;
    for (const std::string& text : options.outputs)
        outputs.push_back(split_assignment(text).value_or(Assignment{"", text}));
    return outputs;
}

std::vector<Assignment> outputs_in(const Options& options) {
    std::vector<Assignment> outputs = all_outputs_in(options);
    std::erase_if(outputs, [](const Assignment& output) { return names_csv(output.file); });
    return outputs;
}

Image result_for(const Assignment& output, const Pipeline::Results& results,
                 const EvaluateOptions& evaluation) {
    if (output.name.empty()) return as_one(results.outputs, evaluation);
    if (!results.named.contains(output.name))
        refuse("the pipeline names no result '{0}'; for a file called '{0}={1}', write './{0}={1}'",
               output.name, output.file);
    return results.named.at(output.name);
}

void save_results(const Pipeline::Results& results, const std::vector<Assignment>& outputs, const Job& job,
                  const SaveOptions& saving) {
    std::vector<Image> images;
    for (const Assignment& output : outputs)
        images.push_back(names_csv(output.file) && output.name.empty()
                             ? results.outputs.front()
                             : result_for(output, results, job.evaluation));
    evaluate(images, job.evaluation);
    // An array is no picture, so the picture's metadata is not meant for it.
    const auto saving_to = [&](const std::string& file) {
        return io::format_to_write(file).types.empty() ? SaveOptions() : saving;
    };
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (!names_json(outputs[i].file) && !names_csv(outputs[i].file))
            io::check_saving(images[i], outputs[i].file, saving_to(outputs[i].file));
    }
    std::deque<Draft> drafts;
    for (const Assignment& output : outputs) drafts.emplace_back(output.file);
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (names_json(outputs[i].file))
            write_bytes(drafts[i].file(), to_json_text(images[i]) + '\n');
        else if (names_csv(outputs[i].file))
            write_bytes(drafts[i].file(), to_csv({outputs[i], results, job}));
        else
            io::save_draft(images[i], drafts[i], saving_to(outputs[i].file));
        drafts[i].flush();
    }
    for (Draft& draft : drafts) draft.commit();
}

std::string statistics_in(const Pipeline::Results& results, const Job& job, const std::string& file,
                          std::optional<std::int64_t> frame) {
    if (job.printing != Job::Printing::text) {
        evaluate(results.outputs, job.evaluation);
        std::vector<std::string> arrays;
        for (const Image& image : results.outputs)
            arrays.push_back(to_json_text(image, job.labels ? &*job.labels : nullptr));
        const std::string result =
            arrays.size() == 1 ? arrays[0] : fmt::format("[{}]", fmt::join(arrays, ","));
        if (job.printing == Job::Printing::json) return result + '\n';
        return fmt::format(R"({{"file": {}, {}"result": {}}})"
                           "\n",
                           trim(to_text(file.empty() ? Json() : Json(file))),
                           frame ? fmt::format(R"("frame": {}, )", *frame) : "", result);
    }
    constexpr std::int64_t longest_printed = 65536;
    for (const Image& image : results.outputs) {
        const Shape& shape = image.shape();
        // One row of wide numbers is no picture, but scores or indices.
        const bool is_one_row = shape.height == 1 && shape.channels == 1 && size_of(image.type()) >= 4 &&
                                !detail::format_of(image).is_counted;
        const bool is_detections = job.labels && Labels::names(image, 5) && !Labels::names(image, 0);
        if (((shape.kept_axes & Shape::row_axis) != 0 && !is_one_row && !is_detections) ||
            shape.width > longest_printed)
            refuse("the result is an image; say where it goes with -o FILE, or print a list with --json");
    }
    evaluate(results.outputs, job.evaluation);
    if (job.labels) return job.labels->to_text(results.outputs);
    std::string text;
    for (const Image& image : results.outputs) text += to_text(HostImage(image));
    return text;
}

std::optional<int> quality_in(const Options& options) {
    return options.quality > 0 ? std::optional(options.quality) : std::nullopt;
}

}  // namespace cloom::cli
