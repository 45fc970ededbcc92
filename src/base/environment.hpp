#pragma once

#include <filesystem>
#include <string_view>

namespace cloom {

/// The variable's value; empty if it is not set.
std::string_view environment(const char* name);
/// The same for a path, which on Windows may have characters that no narrow string holds.
std::filesystem::path environment_path(const char* name);

/// Whether `CLOOM_DEBUG` holds the word. It is for cloom's own tests, and is no part of the interface. Its
/// words may change later, if it is set when the first one is asked for.
bool debug_switch(std::string_view word);

}  // namespace cloom
