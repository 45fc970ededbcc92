#pragma once

#include "json.hpp"

// A broken driver crashes or hangs whoever loads it, so the doctor leaves that to a second run of the
// command.
namespace cloom::cli {

inline constexpr std::string_view child_command = "--answer-the-doctor";

/// Gives the child's object, or one with "error" and, if it never answered, "fatal". `question` is "loader",
/// "devices", "default", "kernel" with a device's number, or "driver" with a library.
Json ask_child(double seconds, const std::string& question, const std::string& subject = "-");

/// The child's side.
[[noreturn]] void answer_parent(const std::string& question, const std::string& subject);

}  // namespace cloom::cli
