#include "base/environment.hpp"

#include <cstdlib>

namespace cloom {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path environment_path(const char* name) {
#ifdef _WIN32
    const wchar_t* value = _wgetenv(std::filesystem::path(name).c_str());
    return value != nullptr ? value : L"";
#else
    return environment(name);
#endif
}

bool debug_switch(std::string_view word) {
    // Every evaluation asks, and searching the environment takes a tenth of a cached call.
    static const bool has_switches = std::getenv("CLOOM_DEBUG") != nullptr;
    return has_switches && environment("CLOOM_DEBUG").find(word) != std::string_view::npos;
}

}  // namespace cloom
