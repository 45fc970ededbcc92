#include "base/system.hpp"
#include "commands.hpp"
#include "doctor/checkup.hpp"

#include <cloom/error.hpp>

#include <algorithm>

namespace cloom::cli {
namespace {

void row(std::string_view label, std::string_view text) {
    fmt::print("  {:<14} {}\n", label, text);
}

std::string or_none(const Json& path) {
    return path.is_null() ? "none" : path.get<std::string>();
}

void print_runtime(const Json& runtime) {
    fmt::print("Runtime, to run programs\n");
    row("loader", or_none(runtime["loader"]));
    for (const Json& loader : runtime["other_loaders"]) row("other loader", loader.get<std::string>());
    for (const Json& file : runtime["icd_files"])
        row(".icd file", fmt::format("{} names {}: {}", file.value("file", ""), file.value("library", ""),
                                     file.contains("error") ? "fails" : "loads"));
    for (const Json& driver : runtime["unregistered_drivers"]) row("unregistered", driver.get<std::string>());
    for (const Json& platform : runtime["platforms"]) row("platform", platform.get<std::string>());
    for (const Json& device : runtime["devices"])
        row("device", fmt::format("{} ({}, {}): {}", device.value("name", ""), device.value("type", ""),
                                  device.value("platform", ""), device["works"] ? "works" : "fails"));
    for (const Json& gpu : runtime["gpus"])
        row("GPU", fmt::format("{} at {}", gpu.value("vendor", ""), gpu.value("address", "")));
    for (const Json& node : runtime["device_nodes"])
        row("device node",
            fmt::format("{}: {}", node.value("path", ""), node["usable"] ? "usable" : "no access"));
    for (const auto& variable : runtime["variables"].items())
        row("variable", fmt::format("{}={}", variable.key(), variable.value().get<std::string>()));
}

void print_text(const Checkup& checkup) {
    print_runtime(checkup.runtime);
    if (this_system() == System::gnu_linux) {
        fmt::print("\nDevelopment, to compile them\n");
        row("headers", or_none(checkup.development["headers"]));
        row("link library", or_none(checkup.development["link_library"]));
    }
    fmt::print("\n{}\n", checkup.findings.empty() ? "Nothing is wrong." : "Findings");
    for (const Finding& finding : checkup.findings) {
        fmt::print("  {}: {}\n    cure: {}\n", finding.level, finding.message, finding.cure);
        if (!finding.command.empty()) fmt::print("      {}\n", finding.command);
    }
}

}  // namespace

void doctor(const Options& options) {
    Checkup checkup{options.timeout_seconds};
    checkup.runtime["loader"] = checkup.development["headers"] = checkup.development["link_library"] =
        nullptr;
    for (const char* list : {"platforms", "devices", "other_loaders", "icd_files", "unregistered_drivers",
                             "gpus", "device_nodes"})
        checkup.runtime[list] = Json::array();
    examine_devices(checkup);
    list_variables(checkup);
    if (this_system() == System::gnu_linux) {
        examine_drivers(checkup);
        examine_system(checkup);
    } else {
        advise(checkup);
    }
    std::ranges::stable_partition(checkup.findings,
                                  [](const Finding& finding) { return finding.level == "problem"; });
    const Json& devices = checkup.runtime["devices"];
    const bool works = std::any_of(devices.begin(), devices.end(),
                                   [](const Json& device) { return device["works"] == true; });
    if (options.json) {
        Json findings = Json::array();
        for (const Finding& finding : checkup.findings)
            findings.push_back({{"level", finding.level},
                                {"message", finding.message},
                                {"cure", finding.cure},
                                {"command", finding.command.empty() ? Json() : Json(finding.command)}});
        print_json({{"works", works},
                    {"runtime", checkup.runtime},
                    {"development", checkup.development},
                    {"findings", findings}});
    } else {
        print_text(checkup);
    }
    static_cast<void>(std::fflush(stdout));
    if (!works) throw Error("no device works");
}

}  // namespace cloom::cli
