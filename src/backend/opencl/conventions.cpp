#include "backend/opencl/conventions.hpp"

#include "base/system.hpp"

#include <fmt/format.h>

namespace cloom::runtime {
namespace {

/// An app may open only the bare names, and must list them in its manifest. The paths serve `adb shell`.
std::vector<std::string> android_libraries() {
    std::vector<std::string> names{"libOpenCL.so",    "libOpenCL-pixel.so", "libOpenCL-car.so",
                                   "libGLES_mali.so", "libmali.so",         "libPVROCL.so"};
    for (const char* root : {"/vendor", "/system/vendor", "/system"}) {
        for (const char* file : {"libOpenCL.so", "egl/libGLES_mali.so"})
            names.push_back(fmt::format("{}{}/{}/{}", environment("CLOOM_DEBUG_ROOT"), root,
                                        sizeof(void*) == 8 ? "lib64" : "lib", file));
    }
    return names;
}

}  // namespace

Conventions conventions() {
    switch (this_system()) {
        case System::android:
            return {android_libraries(),
                    "name each library in the app's manifest with <uses-native-library>, as cloom's module "
                    "does; an app may open only those in /vendor/etc/public.libraries.txt",
                    "this phone's maker has left OpenCL out, and an app cannot add it"};
        case System::macos:
            // Since macOS 11 this opens although there is no such file.
            return {{"/System/Library/Frameworks/OpenCL.framework/OpenCL"},
                    "OpenCL is part of macOS; if yours lacks it, install PoCL and name its loader in "
                    "CLOOM_OPENCL_LIBRARY",
                    "macOS has OpenCL built in, but a virtual machine gets no GPU through it"};
        case System::windows:
            return {{"OpenCL.dll"},
                    "install the graphics driver from your GPU's maker, which brings OpenCL.dll",
                    "install the graphics driver from your GPU's maker; else Microsoft's OpenCL "
                    "Compatibility Pack, or Intel's runtime for the CPU"};
        default:
            return {{"libOpenCL.so.1"},
                    "install a loader and a driver, on Debian or Ubuntu with 'apt install "
                    "ocl-icd-libopencl1 pocl-opencl-icd'; the loader is ocl-icd on Arch and Fedora",
                    "install your GPU's OpenCL driver, or PoCL for the CPU ('apt install pocl-opencl-icd')"};
    }
}

std::filesystem::path folder_for_caches() {
    const auto under = [](const char* variable, const char* folder) {
        const std::filesystem::path root = environment_path(variable);
        return root.empty() ? root : root / folder;
    };
    switch (this_system()) {
        // The Java binding sets it to the app's cache folder.
        case System::android: return environment_path("TMPDIR");
        case System::macos: return under("HOME", "Library/Caches");
        case System::windows: return environment_path("LOCALAPPDATA");
        default:
            return environment("XDG_CACHE_HOME").empty() ? under("HOME", ".cache")
                                                         : environment_path("XDG_CACHE_HOME");
    }
}

}  // namespace cloom::runtime
