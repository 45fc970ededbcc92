#ifndef _WIN32

#include "base/fail.hpp"
#include "process/piped.hpp"
#include "process/self.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere

namespace cloom::cli {

Piped::Piped(const std::vector<std::string>& words) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) fail("cannot start {}: {}", words.front(), system_reason());
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    pipe_.reset(fdopen(ends[0], "rb"));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());
    pid_t process = 0;
    const int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) fail("cannot start {}: {}", words.front(), std::generic_category().message(error));
    process_ = process;
}

Piped::~Piped() {
    if (process_ == 0) return;
    kill(static_cast<pid_t>(process_), SIGKILL);
    // One that is stuck in the system's kernel never ends.
    wait_for(1);
}

std::optional<Piped::Ending> Piped::wait_for(double seconds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    int status = 0;
    while (waitpid(static_cast<pid_t>(process_), &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    process_ = 0;
    return WIFSIGNALED(status) ? Ending{-1, strsignal(WTERMSIG(status))} : Ending{WEXITSTATUS(status)};
}

void prepare_for_frames() {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
}

File isolate() {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    File own(fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb"));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return own;
}

std::vector<std::string> all_variables() {
    std::vector<std::string> lines;
    for (char** each = environ; *each != nullptr; ++each) lines.emplace_back(*each);
    return lines;
}

}  // namespace cloom::cli

#endif
