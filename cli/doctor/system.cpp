#include "base/text.hpp"
#include "doctor/checkup.hpp"
#include "process/self.hpp"

#ifndef _WIN32
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <map>

namespace cloom::cli {
namespace fs = std::filesystem;
namespace {

void examine_gpus(Checkup& checkup) {
    struct Vendor {
        std::string_view name;
        std::string_view cure;
    };
    static const std::map<unsigned, Vendor> vendors{
        {0x10de,
         {"NVIDIA",
          "install NVIDIA's driver with its OpenCL part: nvidia-opencl-icd on Debian, nvidia-driver-NNN on "
          "Ubuntu; a container must be given the GPU"}},
        {0x1002,
         {"AMD",
          "install ROCm's OpenCL runtime, or Mesa's (mesa-opencl-icd) and set RUSTICL_ENABLE=radeonsi"}},
        {0x8086, {"Intel", "install Intel's compute runtime: intel-opencl-icd on Debian and Ubuntu"}}};

    for (const fs::path& card : paths_in(system_path("/sys/bus/pci/devices"))) {
        const auto vendor = vendors.find(
            static_cast<unsigned>(std::strtoul(content_of(card / "vendor").c_str(), nullptr, 16)));
        if (!content_of(card / "class").starts_with("0x03") || vendor == vendors.end()) continue;
        const bool has_driver = checkup.gpu_vendors.contains(vendor->first);
        checkup.runtime["gpus"].push_back({{"address", card.filename().string()},
                                           {"vendor", vendor->second.name},
                                           {"has_driver", has_driver}});
        if (!has_driver)
            checkup.findings.push_back({"problem",
                                        fmt::format("no OpenCL driver lists the {} GPU at {}",
                                                    vendor->second.name, card.filename().string()),
                                        std::string(vendor->second.cure)});
    }
}

void examine_nodes([[maybe_unused]] Checkup& checkup) {
#ifndef _WIN32
    std::vector<fs::path> nodes = paths_in(system_path("/dev/dri"));
    std::erase_if(nodes,
                  [](const fs::path& node) { return !node.filename().string().starts_with("renderD"); });
    for (const char* node : {"/dev/kfd", "/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/mali0", "/dev/dxg"})
        nodes.push_back(system_path(node));

    for (const fs::path& node : nodes) {
        struct stat status{};
        if (stat(node.c_str(), &status) != 0) continue;
        const bool usable = access(node.c_str(), R_OK | W_OK) == 0;
        checkup.runtime["device_nodes"].push_back({{"path", node.string()}, {"usable", usable}});
        if (usable) continue;
        const group* owner = getgrgid(status.st_gid);
        const std::string name = owner != nullptr ? owner->gr_name : std::to_string(status.st_gid);
        const bool group_may =
            status.st_gid != 0 && (status.st_mode & S_IRGRP) != 0 && (status.st_mode & S_IWGRP) != 0;
        const std::string message =
            fmt::format("you may not open {}, so its GPU is missing with no error", node.string());
        checkup.findings.push_back(
            group_may
                ? Finding{"problem", message, fmt::format("join the group {}, and log in again", name),
                          fmt::format("sudo usermod -aG {} \"$USER\"", for_shell(name))}
                : Finding{"problem", message,
                          "give it to the group render with mode 0660, in a udev rule, and join that group"});
    }
#endif
}

void examine_development(Checkup& checkup) {
    Json& headers = checkup.development["headers"];
    std::error_code error;
    for (const char* folder : {"/usr/local/cuda/include", "/usr/include", "/usr/local/include"}) {
        if (const fs::path header = system_path(folder) / "CL/cl.h"; fs::exists(header, error))
            headers = header.string();
    }
    if (headers.is_null())
        checkup.findings.push_back(
            {"note", "CL/cl.h is missing. It is needed to compile OpenCL programs and cloom, not to run them",
             "install opencl-c-headers on Debian and Ubuntu"});
    const std::vector<fs::path> libraries = find_libraries("libOpenCL.so");
    checkup.development["link_library"] = libraries.empty() ? Json() : Json(libraries.front().string());
    if (libraries.empty())
        checkup.findings.push_back(
            {"note", "libOpenCL.so is missing. Other programs need it for -lOpenCL; cloom does not",
             "install ocl-icd-opencl-dev on Debian and Ubuntu"});
}

}  // namespace

void list_variables(Checkup& checkup) {
    constexpr std::array prefixes{"CLOOM_",
                                  "OCL_ICD_",
                                  "OPENCL_",
                                  "RUSTICL_",
                                  "POCL_",
                                  "OPENCV_OPENCL_",
                                  "ROC_ENABLE_",
                                  "ROCR_VISIBLE_DEVICES=",
                                  "GPU_DEVICE_ORDINAL=",
                                  "CUDA_VISIBLE_DEVICES=",
                                  "LD_LIBRARY_PATH=",
                                  "LD_PRELOAD="};
    Json& variables = checkup.runtime["variables"] = Json::object();
    for (const std::string& line : all_variables()) {
        if (std::ranges::any_of(prefixes, [&](const char* prefix) { return line.starts_with(prefix); }))
            variables[line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
    }
}

void examine_system(Checkup& checkup) {
    examine_gpus(checkup);
    examine_nodes(checkup);
    examine_development(checkup);
}

}  // namespace cloom::cli
