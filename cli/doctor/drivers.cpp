#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "doctor/checkup.hpp"
#include "doctor/child.hpp"

#include <algorithm>

namespace cloom::cli {
namespace fs = std::filesystem;
namespace {

struct KnownDriver {
    std::string_view name;
    /// Below a folder of libraries.
    std::string_view library;
};

constexpr std::array<KnownDriver, 8> known_drivers{{{"nvidia", "libnvidia-opencl.so.1"},
                                                    {"amdocl64", "libamdocl64.so"},
                                                    {"amdocl-orca64", "libamdocl-orca64.so"},
                                                    {"intel", "intel-opencl/libigdrcl.so"},
                                                    {"intel64", "libintelocl.so"},
                                                    {"rusticl", "libRusticlOpenCL.so.1"},
                                                    {"mali", "libmali.so"},
                                                    {"pocl", "libpocl.so.2"}}};

class Drivers {
public:
    explicit Drivers(Checkup& checkup) : checkup_(checkup) {}

    void run() {
        for (const char* variable : {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"}) {
            if (!environment(variable).empty()) variable_ = variable;
        }
        const fs::path vendors = variable_ != nullptr ? environment(variable_) : system_folder_;
        if (vendors.extension() == ".icd")
            examine_file(vendors.has_parent_path() ? vendors : system_folder_ / vendors);
        for (const fs::path& file : paths_in(vendors)) {
            if (file.extension() == ".icd") examine_file(file);
        }
        for (const KnownDriver& driver : known_drivers) look_for(driver);
    }

private:
    void examine_file(const fs::path& file) {
        const std::string content = content_of(file);
        const std::string line = content.substr(0, content.find('\n'));
        const std::string library(trim(normalize_text(line)));
        registered_.push_back(library);
        Finding finding{"problem", "", "install the driver that it names, or remove the file"};
        Json entry{{"file", file.string()}, {"library", library}};
        if (library.empty()) {
            entry["error"] = "it is empty or cannot be read";
            finding.cure = "put the driver's library on its one line, and make it readable for all";
        } else if (library != line) {
            entry["error"] =
                "it has blanks, a byte order mark or a Windows line end, which loaders take as part of the "
                "name";
            finding.cure = "write the name alone";
            finding.command =
                fmt::format("echo {} | sudo tee {}", for_shell(library), for_shell(file.string()));
        } else {
            entry.update(ask_child(checkup_.timeout_seconds, "driver", library));
        }
        if (entry.contains("fatal")) {
            finding.cure =
                "reinstall or update the driver; until then move the file away, since it stops every OpenCL "
                "program";
            finding.command =
                fmt::format("sudo mv {} {}", for_shell(file.string()), for_shell(file.string() + ".off"));
        }
        finding.message = fmt::format("{}: {}", file.string(), entry.value("error", ""));
        if (entry.contains("error")) checkup_.findings.push_back(finding);
        checkup_.runtime["icd_files"].push_back(entry);
    }

    void look_for(const KnownDriver& driver) {
        const std::string file = fs::path(driver.library).filename().string();
        const std::string stem = file.substr(0, file.find(".so") + 3);
        const auto names_it = [&](const std::string& text) { return text.find(stem) != std::string::npos; };
        const std::vector<fs::path> found = find_libraries(driver.library);
        if (found.empty() || std::ranges::any_of(registered_, names_it)) return;
        const std::string library = found.front().string();
        checkup_.runtime["unregistered_drivers"].push_back(library);
        const auto in_system_folder = [&](const fs::path& icd) {
            return icd.extension() == ".icd" && names_it(content_of(icd));
        };
        if (variable_ != nullptr && std::ranges::any_of(paths_in(system_folder_), in_system_folder))
            return checkup_.findings.push_back(
                {"note", fmt::format("{} hides the driver {}", variable_, library),
                 "unset it, if you did not mean to", fmt::format("unset {}", variable_)});
        const fs::path folder = variable_ != nullptr && fs::path(environment(variable_)).extension().empty()
                                    ? environment(variable_)
                                    : system_folder_;
        checkup_.findings.push_back(
            {"problem",
             fmt::format("the driver {} is installed, but no .icd file registers it{}", library,
                         names_it(std::string(environment("OCL_ICD_FILENAMES")))
                             ? "; only loaders that read OCL_ICD_FILENAMES find it, and ocl-icd does not"
                             : ""),
             "register it; with no root access, put the file in a folder of your own and set OCL_ICD_VENDORS "
             "to that folder",
             fmt::format("sudo mkdir -p {} && echo {} | sudo tee {}", for_shell(folder.string()),
                         for_shell(library), for_shell((folder / driver.name).string() + ".icd"))});
    }

    Checkup& checkup_;
    fs::path system_folder_ = system_path("/etc/OpenCL/vendors");
    /// The one that moves the folder of .icd files, if any does.
    const char* variable_ = nullptr;
    std::vector<std::string> registered_;
};

}  // namespace

void examine_drivers(Checkup& checkup) {
    const std::string opened = checkup.runtime["loader"].is_null() ? "" : checkup.runtime["loader"];
    std::vector<std::string> others;
    std::error_code error;
    for (const fs::path& loader : find_libraries("libOpenCL.so.1")) {
        if (!fs::equivalent(loader, opened, error)) others.push_back(loader.string());
    }
    checkup.runtime["other_loaders"] = others;
    if (!opened.empty() && !others.empty())
        checkup.findings.push_back(
            {"note", "there are several loaders, so another program may see other devices than cloom does",
             "register each driver with an .icd file, which all loaders read; CLOOM_OPENCL_LIBRARY picks "
             "cloom's loader"});
    Drivers(checkup).run();
}

}  // namespace cloom::cli
