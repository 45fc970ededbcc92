#include "labels.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/samples.hpp"
#include "base/text.hpp"
#include "samples.hpp"

#include <algorithm>
#include <sstream>

namespace cloom::cli {

Labels::Labels(std::string file) : file_(std::move(file)) {
    constexpr std::size_t longest_file = 1U << 24U;
    const std::string text = normalize_text(read_file(file_, longest_file));
    if (text.find('\0') != std::string::npos) fail("'{}' is not UTF-8 text; save it as UTF-8", file_);
    // An empty line is a class too, or those after it would get the wrong names.
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) names_.emplace_back(trim(line));
}

const std::string& Labels::name_of(std::int64_t index) const {
    if (index < 0 || index >= std::ssize(names_))
        refuse("'{}' names {} classes, but a result has the index {}", file_, names_.size(), index);
    return names_[static_cast<std::size_t>(index)];
}

std::string Labels::to_text(const std::vector<Image>& results) const {
    const auto indices = std::ranges::find_if(results, names);
    if (indices == results.end() ||
        std::ranges::count(results, indices->shape(), &Image::shape) != std::ssize(results))
        refuse("--labels needs results of one shape, of which one holds indices, as top_k gives them");
    const HostImage classes(*indices);
    std::vector<std::string> lines;
    for (std::int64_t i = 0; i < classes.shape.samples(); ++i)
        lines.push_back(name_of(static_cast<std::int64_t>(classes.at(i))));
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
