#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

namespace cloom::cli {

/// A line on a terminal that shows how far the work is. Any thread may use it.
class Progress {
public:
    /// `total` is 0 if it is not known.
    Progress(std::size_t total, std::string_view unit);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void advance();
    /// Prints whole lines above it.
    void print(std::FILE* stream, std::string_view lines);

private:
    void erase();

    std::mutex mutex_;
    std::size_t total_;
    std::size_t done_ = 0;
    std::string_view unit_;
    bool on_terminal_;
    bool is_shown_ = false;
    std::chrono::steady_clock::time_point next_drawing_;
};

}  // namespace cloom::cli
