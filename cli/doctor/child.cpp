#include "doctor/child.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

namespace cloom::cli {
namespace {

[[noreturn]] void answer(std::FILE* file, const std::function<Json()>& ask) {
    // Whatever a driver prints must stay out of the report, and its crash must leave no core file.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    Json reply;
    try {
        reply = ask();
    } catch (const std::exception& error) {
        reply = {{"error", error.what()}};
    }
    fmt::print(file, "{}", to_text(reply));
    _exit(std::fflush(file));
}

Json fatal(const std::string& error) {
    return {{"error", error}, {"fatal", true}};
}

}  // namespace

Json ask_child(double seconds, const std::function<Json()>& ask) {
    const File file(std::tmpfile());
    const pid_t child = file ? fork() : -1;
    if (child < 0) fail("cannot start a child process: {}", system_reason());
    if (child == 0) answer(file.get(), ask);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            // One that is stuck in the system's kernel cannot be waited for.
            kill(child, SIGKILL);
            return fatal(fmt::format("it hangs: there was no answer in {} s", seconds));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    if (WIFSIGNALED(status)) return fatal(fmt::format("it crashes: {}", strsignal(WTERMSIG(status))));
    const Json reply =
        std::fseek(file.get(), 0, SEEK_SET) == 0 ? Json::parse(file.get(), nullptr, false) : Json();
    return reply.is_object() ? reply
                             : fatal(fmt::format("it ends the process, with status {}", WEXITSTATUS(status)));
}

}  // namespace cloom::cli
