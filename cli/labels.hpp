#pragma once

#include <cloom/image.hpp>

#include <string>
#include <vector>

namespace cloom::cli {

/// The names of a network's classes, which are printed in place of their indices.
class Labels {
public:
    /// The file has a name on each line.
    explicit Labels(std::string file);

    /// Whether a column of a result holds classes. That is the last of a detection, and any of plain i32 or
    /// i64.
    static bool names(const Image& result, std::size_t column);

    /// Throws if the file has no such line.
    const std::string& name_of(double index) const;

    /// A line for each class in the results: its name, and then the other numbers at its place or in its row.
    std::string to_text(const std::vector<Image>& results) const;

private:
    std::string detections_to_text(const Image& detections) const;

    std::string file_;
    std::vector<std::string> names_;
};

}  // namespace cloom::cli
