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

    /// Whether a result holds indices, which is so for i32 and i64.
    static bool names(const Image& result) {
        return result.type() == Type::i32 || result.type() == Type::i64;
    }

    /// Throws if the file has no such line.
    const std::string& name_of(std::int64_t index) const;

    /// A line for each index in the results: its name, and then the numbers at its place in the others.
    std::string to_text(const std::vector<Image>& results) const;

private:
    std::string file_;
    std::vector<std::string> names_;
};

}  // namespace cloom::cli
