#include "backend/opencl/conventions.hpp"

#include "base/shared_library.hpp"
#include "base/system.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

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

/// The command that installs a loader and PoCL on this Linux.
std::string command_for_pocl() {
    constexpr std::array<std::pair<std::string_view, const char*>, 5> commands{
        {{"debian", "sudo apt install ocl-icd-libopencl1 pocl-opencl-icd"},
         {"fedora", "sudo dnf install ocl-icd pocl"},
         {"arch", "sudo pacman -S ocl-icd pocl"},
         {"suse", "sudo zypper install libOpenCL1 pocl"},
         {"alpine", "sudo apk add opencl-icd-loader pocl"}}};
    std::ifstream release(std::string(environment("CLOOM_DEBUG_ROOT")) + "/etc/os-release");
    for (std::string line; std::getline(release, line);) {
        for (const auto& [family, command] : commands) {
            if ((line.starts_with("ID=") || line.starts_with("ID_LIKE=")) &&
                line.find(family) != std::string::npos)
                return command;
        }
    }
    return "conda install -c conda-forge pocl";
}

/// The folder that holds bin and lib, if cloom lies in a Python environment or was installed there.
std::filesystem::path own_prefix() {
    const std::filesystem::path folder = own_folder(), above = folder.parent_path();
    if (above.filename() == "site-packages" || above.filename() == "dist-packages")
        return above.parent_path().parent_path().parent_path();
    return folder.filename() == "bin" ? above : "";
}

Conventions linux_conventions() {
    const std::filesystem::path prefix = own_prefix();
    std::string for_the_cpu = fmt::format("to run on the CPU, install PoCL with '{}'", command_for_pocl());
#ifdef __x86_64__
    for_the_cpu += ", or Intel's runtime with 'pip install \"cloom[cpu]\"'";
#endif
    return {{"libOpenCL.so.1"},
            for_the_cpu + "; a GPU also needs its maker's OpenCL driver",
            "install your GPU's OpenCL driver; " + for_the_cpu,
            prefix.empty() ? "" : prefix / "lib/libintelocl.so"};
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
        default: return linux_conventions();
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
