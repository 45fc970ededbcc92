// Drivers word an error in one of three ways:
//   <kernel>:12:5: error: MESSAGE                              clang's own
//   error: /tmp/a.cl:12:5 <Spelling=/tmp/a.cl:3:9>: MESSAGE    PoCL
//   "/tmp/a.cl", line 12: error: MESSAGE                       AMD's older compiler
#include "backend/opencl/programs/build_log.hpp"

#include "base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace cloom::runtime {
namespace {

constexpr std::size_t most_errors = 5;

struct Diagnostic {
    int line = 0;
    int column = 1;
    std::string_view message;
};

/// Takes `prefix` and a number off the front of the text, if it starts with both.
bool take_number(std::string_view& text, std::string_view prefix, int& number) {
    if (!text.starts_with(prefix)) return false;
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
    if (error == std::errc()) text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc();
}

std::optional<Diagnostic> diagnostic_in(std::string_view line, std::string_view label) {
    for (std::size_t start = 0; start < line.size(); ++start) {
        std::string_view rest = line.substr(start);
        Diagnostic found;
        if (!take_number(rest, ", line ", found.line) &&
            !(take_number(rest, ":", found.line) && take_number(rest, ":", found.column)))
            continue;
        const std::string_view before = line.starts_with(label) ? ": " : label;
        const std::size_t at = rest.find(before);
        if (at == std::string_view::npos) return std::nullopt;
        found.message = rest.substr(at + before.size());
        return found;
    }
    return std::nullopt;
}

}  // namespace

std::string placed_errors(std::string_view log, std::string_view source, const Locate& locate,
                          std::string_view label) {
    std::vector<std::string> messages;
    for (const std::string& line : split(log, '\n')) {
        const auto error = diagnostic_in(line, label);
        if (!error || messages.size() == most_errors) continue;
        // An operator that a kernel uses twice has each of its errors twice.
        std::string message = locate(offset_at(source, error->line, error->column), error->message);
        if (!message.empty() && std::ranges::count(messages, message) == 0)
            messages.push_back(std::move(message));
    }
    return fmt::to_string(fmt::join(messages, "\n"));
}

}  // namespace cloom::runtime
