#include "detail/devices.hpp"
#include "base/system.hpp"
#include "doctor/checkup.hpp"
#include "doctor/child.hpp"

namespace cloom::cli {
namespace {

std::string driver_cure() {
    return this_system() == System::gnu_linux
               ? "reinstall or update the driver; until then, move its .icd file away"
               : "update the system or the graphics driver";
}

void try_devices(Checkup& checkup, Json& devices) {
    for (std::size_t i = 0; i < devices.size(); ++i) {
        Json& device = devices[i];
        const Json reply = ask_child(checkup.timeout_seconds, "kernel", std::to_string(i));
        device["works"] = !reply.contains("error");
        if (device["type"] == "gpu") checkup.gpu_vendors.insert(device["vendor_id"].get<unsigned>());
        if (reply.contains("error"))
            checkup.findings.push_back(
                {"problem",
                 fmt::format("{} cannot run a kernel: {}", device.value("name", ""),
                             reply.value("error", "")),
                 fmt::format("{}, or choose another device with CLOOM_DEVICE", driver_cure())});
    }
    if (devices.empty() || environment("CLOOM_DEVICE").empty()) return;
    const Json chosen = ask_child(checkup.timeout_seconds, "default");
    if (chosen.contains("error"))
        checkup.findings.push_back(
            {"problem", chosen["error"], "correct CLOOM_DEVICE, or unset it", "unset CLOOM_DEVICE"});
}

}  // namespace

void examine_devices(Checkup& checkup) {
    const Json loader = ask_child(checkup.timeout_seconds, "loader");
    Json& report = checkup.runtime;
    report["loader"] = loader.value("path", Json());
    if (loader.contains("error")) {
        return checkup.findings.push_back(
            environment("CLOOM_OPENCL_LIBRARY").empty()
                ? Finding{"problem", loader["error"], std::string(detail::system_conventions().library_cure)}
                : Finding{"problem", loader["error"], "correct CLOOM_OPENCL_LIBRARY, or unset it",
                          "unset CLOOM_OPENCL_LIBRARY"});
    }
    const Json listed = ask_child(checkup.timeout_seconds, "devices");
    if (listed.contains("error"))
        return checkup.findings.push_back(
            {"problem", "listing the devices fails: " + listed.value("error", ""), driver_cure()});
    report["platforms"] = listed["platforms"];
    report["devices"] = listed["devices"];
    for (const Json& skipped : listed["skipped"])
        checkup.findings.push_back({"problem", skipped[0], skipped[1]});
    if (listed["platforms"].empty())
        checkup.findings.push_back(
            {"problem", "the loader knows no driver. The loader, the headers and an SDK are not drivers",
             std::string(detail::system_conventions().driver_cure)});
    try_devices(checkup, report["devices"]);
}

}  // namespace cloom::cli
