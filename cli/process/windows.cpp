#ifdef _WIN32

#include "base/fail.hpp"
#include "base/text.hpp"
#include "process/piped.hpp"
#include "process/self.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <utility>

namespace cloom::cli {
namespace {

/// A program gets one line, and splits it itself. Backslashes count double only before a quotation mark.
std::wstring command_line(const std::vector<std::string>& words) {
    std::wstring line;
    for (const std::string& word : words) {
        line += L'"';
        std::size_t backslashes = 0;
        for (const wchar_t c : std::filesystem::path(word).wstring()) {
            if (c == L'"') line.append(backslashes + 1, L'\\');
            backslashes = c == L'\\' ? backslashes + 1 : 0;
            line += c;
        }
        line.append(backslashes, L'\\').append(L"\" ");
    }
    return line;
}

std::string windows_reason() {
    return std::string(trim(std::system_category().message(static_cast<int>(GetLastError()))));
}

}  // namespace

Piped::Piped(const std::vector<std::string>& words) {
    HANDLE ours = nullptr, theirs = nullptr;
    if (CreatePipe(&ours, &theirs, nullptr, 1U << 20U) == 0)
        fail("cannot start {}: {}", words.front(), windows_reason());
    SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    pipe_.reset(_fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(ours), _O_RDONLY), "rb"));

    STARTUPINFOW streams{};
    streams.cb = sizeof streams;
    streams.dwFlags = STARTF_USESTDHANDLES;
    streams.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    streams.hStdOutput = theirs;
    streams.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION started{};
    const bool runs = CreateProcessW(nullptr, command_line(words).data(), nullptr, nullptr, TRUE, 0, nullptr,
                                     nullptr, &streams, &started) != 0;
    const std::string reason = windows_reason();
    CloseHandle(theirs);
    if (!runs) fail("cannot start {}: {}", words.front(), reason);
    CloseHandle(started.hThread);
    process_ = reinterpret_cast<std::intptr_t>(started.hProcess);
}

Piped::~Piped() {
    if (process_ == 0) return;
    TerminateProcess(reinterpret_cast<HANDLE>(process_), 1);
    wait_for(1);
}

std::optional<Piped::Ending> Piped::wait_for(double seconds) {
    const auto process = reinterpret_cast<HANDLE>(process_);
    if (WaitForSingleObject(process, static_cast<DWORD>(seconds * 1000)) != WAIT_OBJECT_0)
        return std::nullopt;
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    process_ = 0;
    constexpr DWORD first_exception = 0xc0000000;
    return Ending{static_cast<int>(status),
                  status >= first_exception ? fmt::format("exception {:#x}", status) : ""};
}

void prepare_for_frames() {
    for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
}

File isolate() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    File own(_fdopen(_dup(_fileno(stdout)), "wb"));
    _dup2(_fileno(stderr), _fileno(stdout));
    return own;
}

std::vector<std::string> all_variables() {
    std::vector<std::string> lines;
    for (char** each = _environ; *each != nullptr; ++each) lines.emplace_back(*each);
    return lines;
}

}  // namespace cloom::cli

#endif
