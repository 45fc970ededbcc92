#pragma once

#include "base/files.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace cloom::cli {

/// A program, started with no shell, with a pipe from its output.
class Piped {
public:
    struct Ending {
        int status = 0;
        /// Empty unless it crashed or was killed.
        std::string crash = {};
    };

    /// Throws if it cannot be started.
    explicit Piped(const std::vector<std::string>& words);
    /// Kills it, unless it has ended.
    ~Piped();
    Piped(const Piped&) = delete;
    Piped& operator=(const Piped&) = delete;

    std::FILE* pipe() const { return pipe_.get(); }
    /// Empty if it still runs after so long.
    std::optional<Ending> wait_for(double seconds);

private:
    File pipe_;
    std::intptr_t process_ = 0;
};

}  // namespace cloom::cli
