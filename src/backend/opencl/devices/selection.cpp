// The public `Device`: which there are, and which one a selector means.
#include "backend/opencl/context.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "detail/devices.hpp"

#include <algorithm>
#include <atomic>
#include <map>

namespace cloom {
namespace {

using runtime::Context;

std::atomic<Context*> chosen_default = nullptr;

/// Never destroyed, since a global image may outlive any other static object.
const std::vector<Context*>& contexts() {
    runtime::check_process();
    static const auto* const all = [] {
        std::vector<Context*> made;
        for (runtime::Hardware& hardware : runtime::discover())
            made.push_back(new Context(std::move(hardware)));
        return new std::vector<Context*>(std::move(made));
    }();
    return *all;
}

bool matches(const runtime::Hardware& hardware, const std::string& part) {
    static const std::map<std::string, cl_uint> vendor_ids{
        {"amd", 0x1002}, {"intel", 0x8086}, {"nvidia", 0x10de}, {"qualcomm", 0x5143}};
    const DeviceInfo& info = hardware.info;
    if (part == "all") return true;
    if (part == "gpu" || part == "cpu" || part == "accelerator") return info.type == part;
    if (vendor_ids.contains(part) && vendor_ids.at(part) == hardware.vendor_id) return true;
    if (part == "pocl" && info.platform == "Portable Computing Language") return true;
    return lower_case(fmt::format("{}\n{}\n{}", info.name, info.vendor, info.platform)).find(part) !=
           std::string::npos;
}

Context* select(std::string_view selector, std::string_view origin) {
    std::vector<std::string> parts = split(lower_case(selector), ':');
    std::size_t index = 0;
    // A longer number is part of a name, as in "3080".
    if (!parts.empty() && parts.back().size() <= 2 && std::ranges::all_of(parts.back(), is_digit)) {
        index = std::stoul(parts.back());
        parts.pop_back();
    }
    std::string known;
    int number = 0;
    for (Context* context : contexts()) {
        const auto holds = [&](const std::string& part) { return matches(context->hardware(), part); };
        if (std::ranges::all_of(parts, holds) && index-- == 0) return context;
        const DeviceInfo& info = context->hardware().info;
        known += fmt::format("\n  {}: {} ({}, {})", number++, info.name, info.type, info.platform);
    }
    fail("no device matches '{}'{}; the devices are:{}", selector, origin, known);
}

}  // namespace

bool DeviceInfo::has_extension(std::string_view extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
}

Device::Device() : context_(chosen_default) {
    if (context_ != nullptr) return;
    static Context* const from_environment =
        select(environment("CLOOM_DEVICE"), ", which CLOOM_DEVICE asks for");
    context_ = from_environment;
}

Device::Device(std::string_view selector) : context_(select(selector, "")) {}

const DeviceInfo& Device::info() const {
    return context_->hardware().info;
}

std::vector<Device> devices() {
    std::vector<Device> all;
    for (Context* context : contexts()) all.push_back(context->device());
    return all;
}

std::vector<Device> detail::devices_to_share_work(std::string_view selector) {
    const std::vector<std::string> parts =
        split(lower_case(selector.empty() ? environment("CLOOM_DEVICE") : selector), ':');
    std::vector<Device> all;
    for (Context* context : std::ranges::count(parts, "all") > 0 ? contexts() : std::vector<Context*>()) {
        if (std::ranges::all_of(parts,
                                [&](const std::string& part) { return matches(context->hardware(), part); }))
            all.push_back(context->device());
    }
    return all;
}

void set_default_device(const Device& device) {
    chosen_default = &Context::of(device);
}

}  // namespace cloom
