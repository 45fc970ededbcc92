#include "base/environment.hpp"

#include <cstdlib>

namespace cloom {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool debug_switch(std::string_view word) {
    return environment("CLOOM_DEBUG").find(word) != std::string_view::npos;
}

}  // namespace cloom
