#include "tables.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "detail/lists.hpp"
#include "results.hpp"
#include "tasks.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom::cli {
namespace {

std::string in_quotes(std::string_view text) {
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

/// A spreadsheet takes some text for a formula, a number or a date, even in quotes.
bool would_not_stay_text(std::string_view text) {
    return !text.empty() && (std::string_view("=+-@\t\r\n ").find(text[0]) != std::string_view::npos ||
                             text.find_first_not_of("0123456789./:-eE") == std::string_view::npos);
}

/// With "./" before it, a name is the same file's, and plain text.
std::string cell_for_path(const std::string& path) {
    return in_quotes(would_not_stay_text(path) && path[0] != '/' ? "./" + path : path);
}

std::string cell_for_name(const std::string& name) {
    return in_quotes(would_not_stay_text(name) && !is_digit(name[0]) ? "'" + name : name);
}

std::string header_line(const std::vector<std::string>& headings) {
    return fmt::format("{}\n", fmt::join(headings, ","));
}

/// `name` is what the pipeline calls the result, if anything.
std::vector<std::string> headings_for(const Image& result, const std::string& name, std::size_t count) {
    const std::span<const std::string> known = detail::column_names(result);
    const bool names_images = detail::images_in(result) > 1;
    count -= names_images ? 1 : 0;
    std::vector<std::string> headings;
    if (known.size() > 1 && known.size() >= count) {
        headings.assign(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(count));
    } else {
        const std::string stem = !name.empty() ? name : known.size() == 1 ? known[0] : "value";
        for (std::size_t i = 0; i < count; ++i)
            headings.push_back(count == 1 ? stem : fmt::format("{}_{}", stem, i));
    }
    if (names_images) headings.emplace_back("image");
    return headings;
}

}  // namespace

bool names_csv(const std::string& output) {
    return lower_case(std::filesystem::path(output).extension().string()) == ".csv" && !names_folder(output);
}

std::vector<Assignment> tables_in(const Options& options) {
    std::vector<Assignment> tables = all_outputs_in(options);
    std::erase_if(tables, [](const Assignment& output) { return !names_csv(output.file); });
    return tables;
}

Rows::Rows(const Assignment& output, const Pipeline::Results& results, const Job& job,
           const std::string& heading, const std::string& source) {
    if (!heading.empty()) {
        headings_.push_back(heading);
        source_ = heading == "file" ? cell_for_path(source) : source;
    }
    const std::vector<Image> images =
        output.name.empty() ? results.outputs : std::vector{result_for(output, results, job.evaluation)};
    evaluate(images, job.evaluation);
    for (const Image& image : images) {
        const auto is_it = [&](const auto& named) {
            return &detail::format_of(named.second) == &detail::format_of(image);
        };
        const auto named = std::ranges::find_if(results.named, is_it);
        add(image, named != results.named.end() ? named->first : "", job);
    }
}

void Rows::add(const Image& result, const std::string& name, const Job& job) {
    constexpr std::int64_t most_columns = 16384;
    const Shape& shape = result.shape();
    const auto count = static_cast<std::size_t>(shape.width * shape.channels);
    if (count > most_columns)
        refuse("a table may have {} columns, but a result has {}; transpose it", most_columns, count);
    const std::vector<std::string> numbers = to_words(HostImage(result));
    const std::vector<std::string> headings = headings_for(result, name, count);
    for (std::size_t column = 0; column < count; ++column) {
        std::vector<std::string> cells;
        const bool has_names = job.labels && Labels::names(result, column);
        for (std::size_t i = column; i < numbers.size(); i += count)
            cells.push_back(has_names
                                ? cell_for_name(job.labels->name_of(parse_number(numbers[i]).value_or(-1)))
                                : numbers[i]);
        add_column(headings[column], std::move(cells));
    }
}

void Rows::add_column(std::string heading, std::vector<std::string> cells) {
    if (!columns_.empty() && cells.size() != columns_[0].size())
        refuse(
            "results stand side by side in a table, but these have {} and {} rows; name them, and write each "
            "with -o NAME=FILE",
            columns_[0].size(), cells.size());
    const std::string stem = heading;
    for (int number = 2; std::ranges::count(headings_, heading) != 0; ++number)
        heading = fmt::format("{}_{}", stem, number);
    headings_.push_back(std::move(heading));
    columns_.push_back(std::move(cells));
}

std::string Rows::lines_under(const std::vector<std::string>& header) const {
    std::vector<std::size_t> places;
    for (const std::string& heading : header)
        places.push_back(std::ranges::find(headings_, heading) - headings_.begin());
    std::string text;
    for (std::size_t row = 0; row < columns_[0].size(); ++row) {
        for (const std::size_t place : places) {
            if (place < headings_.size())
                text += source_ && place == 0 ? *source_ : columns_[place - (source_ ? 1 : 0)][row];
            text += ',';
        }
        text.back() = '\n';
    }
    return text;
}

void Table::expect(const Rows& rows) {
    for (const std::string& heading : rows.headings()) {
        if (std::ranges::count(header_, heading) != 0) continue;
        if (has_started_)
            refuse("the table '{}' has no column '{}', which a later frame gives", draft_.path().string(),
                   heading);
        header_.push_back(heading);
    }
}

void Table::write(const Rows& rows) {
    expect(rows);
    if (!std::exchange(has_started_, true)) write_bytes(draft_.file(), header_line(header_));
    write_bytes(draft_.file(), rows.lines_under(header_));
}

std::string to_csv(const Rows& rows) {
    return header_line(rows.headings()) + rows.lines_under(rows.headings());
}

}  // namespace cloom::cli
