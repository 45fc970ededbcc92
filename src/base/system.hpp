#pragma once

#include "base/environment.hpp"

namespace cloom {

enum class System { gnu_linux, android, macos, windows };

/// Whose conventions to follow for libraries, folders and advice. A test can pass Linux off as another
/// system.
inline System this_system() {
#if defined(__ANDROID__)
    return System::android;
#elif defined(__APPLE__)
    return System::macos;
#elif defined(_WIN32)
    return System::windows;
#else
    if (debug_switch("as_android")) return System::android;
    return debug_switch("as_macos") ? System::macos : System::gnu_linux;
#endif
}

}  // namespace cloom
