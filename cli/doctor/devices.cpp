#include "base/environment.hpp"
#include "doctor/checkup.hpp"
#include "doctor/child.hpp"
#include "runtime/discovery.hpp"

#include <cloom/cloom.hpp>

#include <dlfcn.h>

namespace cloom::cli {
namespace {

constexpr std::string_view driver_cure =
    "reinstall or update the driver; until then, move its .icd file away";

Json open_loader() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(runtime::cl().GetPlatformIDs), &library);
    return {{"path", library.dli_fname}};
}

Json list_devices() {
    const runtime::Survey survey = runtime::survey();
    Json reply{{"platforms", survey.platforms}, {"devices", Json::array()}, {"skipped", Json::array()}};
    for (const runtime::Hardware& found : survey.usable)
        reply["devices"].push_back({{"name", found.info.name},
                                    {"platform", found.info.platform},
                                    {"type", found.info.type},
                                    {"vendor_id", found.vendor_id}});
    for (const runtime::Skipped& skipped : survey.skipped)
        reply["skipped"].push_back({skipped.reason, skipped.cure});
    return reply;
}

Json run_a_kernel(std::size_t index) {
    const Image numbers(std::vector<float>{1, 2, 3}, devices().at(index));
    if (add(numbers, numbers).to_vector<float>() != std::vector<float>{2, 4, 6})
        throw Error("it gives wrong numbers");
    return Json::object();
}

void try_devices(Checkup& checkup, Json& devices) {
    for (std::size_t i = 0; i < devices.size(); ++i) {
        Json& device = devices[i];
        const Json reply = ask_child(checkup.timeout_seconds, [&] { return run_a_kernel(i); });
        device["works"] = !reply.contains("error");
        if (device["type"] == "gpu") checkup.gpu_vendors.insert(device["vendor_id"].get<unsigned>());
        if (reply.contains("error"))
            checkup.findings.push_back(
                {"problem",
                 fmt::format("{} cannot run a kernel: {}", device.value("name", ""),
                             reply.value("error", "")),
                 fmt::format("{}, or choose another device with CLOOM_DEVICE", driver_cure)});
    }
    if (devices.empty() || environment("CLOOM_DEVICE").empty()) return;
    const Json chosen =
        ask_child(checkup.timeout_seconds, [] { return Json{{"name", Device().info().name}}; });
    if (chosen.contains("error"))
        checkup.findings.push_back(
            {"problem", chosen["error"], "correct CLOOM_DEVICE, or unset it", "unset CLOOM_DEVICE"});
}

}  // namespace

void examine_devices(Checkup& checkup) {
    const Json loader = ask_child(checkup.timeout_seconds, open_loader);
    Json& report = checkup.runtime;
    report = {
        {"loader", loader.value("path", Json())}, {"platforms", Json::array()}, {"devices", Json::array()}};
    if (loader.contains("error")) {
        return checkup.findings.push_back(environment("CLOOM_OPENCL_LIBRARY").empty()
                                              ? Finding{"problem", loader["error"],
                                                        "install the loader: ocl-icd-libopencl1 on Debian "
                                                        "and Ubuntu, ocl-icd on Arch and Fedora"}
                                              : Finding{"problem", loader["error"],
                                                        "correct CLOOM_OPENCL_LIBRARY, or unset it",
                                                        "unset CLOOM_OPENCL_LIBRARY"});
    }
    const Json listed = ask_child(checkup.timeout_seconds, list_devices);
    if (listed.contains("error"))
        return checkup.findings.push_back(
            {"problem", "listing the devices fails: " + listed.value("error", ""), std::string(driver_cure)});
    report["platforms"] = listed["platforms"];
    report["devices"] = listed["devices"];
    for (const Json& skipped : listed["skipped"])
        checkup.findings.push_back({"problem", skipped[0], skipped[1]});
    if (listed["platforms"].empty())
        checkup.findings.push_back(
            {"problem", "the loader knows no driver. The loader, the headers and an SDK are not drivers",
             "install your GPU's OpenCL driver, or PoCL for the CPU: pocl-opencl-icd on Debian and Ubuntu"});
    try_devices(checkup, report["devices"]);
}

}  // namespace cloom::cli
