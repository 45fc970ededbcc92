#pragma once

#include "base/files.hpp"
#include "job.hpp"
#include "samples.hpp"

// Lists and statistics as CSV files.
namespace cloom::cli {

bool names_csv(const std::string& output);

/// The outputs that are CSV files. Each gathers the rows of all the inputs, or of all the frames.
std::vector<Assignment> tables_in(const Options& options);

/// The rows that one picture adds to a table. Several results stand side by side.
class Rows {
public:
    /// `source` fills the first column, which is called `heading`. There is no such column if that is empty.
    Rows(const Assignment& output, const Pipeline::Results& results, const Job& job,
         const std::string& heading = "", const std::string& source = "");

    const std::vector<std::string>& headings() const { return headings_; }
    /// The lines under a header with these headings. Cells of the columns that it lacks stay empty.
    std::string lines_under(const std::vector<std::string>& header) const;

private:
    void add(const Image& result, const std::string& name, const Job& job);
    void add_column(std::string heading, std::vector<std::string> cells);

    std::vector<std::string> headings_;
    /// The first column's one cell.
    std::optional<std::string> source_;
    std::vector<std::vector<std::string>> columns_;
};

/// A file that is replaced once it is whole.
class Table {
public:
    explicit Table(const std::string& file) : draft_(file) {}

    /// Adds columns to the header, before it is written.
    void expect(const Rows& rows);
    void write(const Rows& rows);
    Draft& draft() { return draft_; }

private:
    Draft draft_;
    std::vector<std::string> header_;
    bool has_started_ = false;
};

/// One picture's table, as the text of a file.
std::string to_csv(const Rows& rows);

}  // namespace cloom::cli
