// For systems whose drivers come with the machine, and leave little to examine.
#include "base/system.hpp"
#include "base/text.hpp"
#include "detail/devices.hpp"
#include "doctor/checkup.hpp"

#include <algorithm>

namespace cloom::cli {
namespace {

/// A program in `adb shell` may open any library, so its success says nothing of an app's.
Finding for_android_apps() {
    constexpr std::string_view list = "/vendor/etc/public.libraries.txt";
    const std::vector<std::string> wanted = detail::system_conventions().libraries;
    for (const std::string& line : split(content_of(system_path(list)), '\n')) {
        const std::string name = line.substr(0, line.find(' '));
        if (std::ranges::count(wanted, name) != 0)
            return {"note", fmt::format("an app may open {}, if its manifest says so", name),
                    fmt::format("use cloom's Android module, or add <uses-native-library android:name=\"{}\" "
                                "android:required=\"false\"/>",
                                name)};
    }
    return {"problem", fmt::format("{} names no OpenCL library, so no app can use OpenCL here", list),
            "only the phone's maker can change that; a private copy of the library does not load"};
}

}  // namespace

void advise(Checkup& checkup) {
    std::vector<Finding>& findings = checkup.findings;
    if (this_system() == System::android) findings.push_back(for_android_apps());
    if (this_system() == System::macos)
        findings.push_back({"note", "macOS keeps OpenCL at 1.2, and Apple's GPUs have no f64",
                            "none is needed, unless a pipeline asks for f64"});
    if (this_system() == System::windows)
        findings.push_back({"note", "Windows resets a GPU whose kernel runs for over 2 s",
                            "cloom splits its own operators; give a long kernel of yours a smaller range"});
}

}  // namespace cloom::cli
