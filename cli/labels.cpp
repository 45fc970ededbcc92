#include "labels.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "detail/lists.hpp"
#include "samples.hpp"

#include <algorithm>

namespace cloom::cli {

Labels::Labels(std::string file) : file_(std::move(file)), names_(read_lines(file_)) {}

bool Labels::names(const Image& result, std::size_t column) {
    const std::span<const std::string> columns = detail::column_names(result);
    if (columns.size() > 1 && columns.back() == "class") return column + 1 == columns.size();
    return result.type() == Type::i32 || result.type() == Type::i64;
}

const std::string& Labels::name_of(double index) const {
    if (const bool is_listed = index >= 0 && index < static_cast<double>(names_.size()); !is_listed)
        refuse("'{}' names {} classes, but a result has the index {}", file_, names_.size(), index);
    return names_[static_cast<std::size_t>(index)];
}

std::string Labels::detections_to_text(const Image& detections) const {
    const HostImage rows(detections);
    std::string text;
    for (std::int64_t first = 0; first < rows.shape.samples(); first += rows.shape.width) {
        text += name_of(rows.at(first + 5));
        for (std::int64_t i = 0; i < rows.shape.width; ++i)
            text += i == 5 ? "" : fmt::format(" {:.6g}", rows.at(first + i));
        text += '\n';
    }
    return text;
}

std::string Labels::to_text(const std::vector<Image>& results) const {
    if (results.size() == 1 && names(results[0], 5) && !names(results[0], 0))
        return detections_to_text(results[0]);
    const auto indices = std::ranges::find_if(results, [](const Image& result) { return names(result, 0); });
    if (indices == results.end() ||
        std::ranges::count(results, indices->shape(), &Image::shape) != std::ssize(results))
        refuse("--labels needs results of one shape, of which one holds indices, as top_k gives them");
    const HostImage classes(*indices);
    std::vector<std::string> lines;
    for (std::int64_t i = 0; i < classes.shape.samples(); ++i) lines.push_back(name_of(classes.at(i)));
    for (const Image& result : results) {
        if (&result == &*indices) continue;
        const HostImage numbers(result);
        for (std::size_t i = 0; i < lines.size(); ++i)
            lines[i] += fmt::format(" {:.6g}", numbers.at(static_cast<std::int64_t>(i)));
    }
    std::string text;
    for (const std::string& line : lines) text += line + '\n';
    return text;
}

}  // namespace cloom::cli
