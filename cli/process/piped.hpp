#pragma once

#include "base/files.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace cloom::cli {

/// A program, started with no shell, with a pipe from its output or to its input.
class Piped {
public:
    enum class Way { from, to };

    struct Ending {
        int status = 0;
        /// Empty unless it crashed or was killed.
        std::string crash = {};
    };

    /// Throws if it cannot be started. `cure` ends that message.
    Piped(const std::vector<std::string>& words, Way way, std::string_view cure = "");
    /// Kills it, unless it has ended.
    ~Piped();
    Piped(const Piped&) = delete;
    Piped& operator=(const Piped&) = delete;

    std::FILE* pipe() const { return pipe_.get(); }
    /// Empty if it still runs after so long.
    std::optional<Ending> wait_for(double seconds);
    /// Closes the pipe, waits, and says whether the program succeeded.
    bool finish();

private:
    File pipe_;
    std::intptr_t process_ = 0;
};

}  // namespace cloom::cli
