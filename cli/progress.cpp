#include "progress.hpp"

#include "base/files.hpp"

#include <fmt/format.h>

#include <utility>

namespace cloom::cli {

Progress::Progress(std::size_t total, std::string_view unit)
    : total_(total), unit_(unit), on_terminal_(is_terminal(stderr)) {}

Progress::~Progress() {
    erase();
}

void Progress::erase() {
    if (std::exchange(is_shown_, false)) write_bytes(stderr, "\r\033[K");
}

void Progress::advance() {
    constexpr std::size_t width = 30;
    const std::scoped_lock lock(mutex_);
    ++done_;
    const auto now = std::chrono::steady_clock::now();
    if (!on_terminal_ || (now < next_drawing_ && done_ != total_)) return;
    next_drawing_ = now + std::chrono::milliseconds(100);
    is_shown_ = true;
    write_bytes(stderr, total_ == 0
                            ? fmt::format("\r{} {}", done_, unit_)
                            : fmt::format("\r[{:<{}}] {}/{} {}", std::string(width * done_ / total_, '#'),
                                          width, done_, total_, unit_));
}

void Progress::print(std::FILE* stream, std::string_view lines) {
    const std::scoped_lock lock(mutex_);
    erase();
    write_bytes(stream, lines);
}

}  // namespace cloom::cli
