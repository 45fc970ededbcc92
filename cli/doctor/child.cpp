#include "doctor/child.hpp"

#include "backend/opencl/devices/discovery.hpp"
#include "backend/opencl/library.hpp"
#include "base/fail.hpp"
#include "process/piped.hpp"
#include "process/self.hpp"

#include <cloom/cloom.hpp>

namespace cloom::cli {
namespace {

/// How the table that every driver's handles point to begins.
struct Dispatch {
    decltype(&clGetPlatformIDs) get_platform_ids;
    decltype(&clGetPlatformInfo) get_platform_info;
    decltype(&clGetDeviceIDs) get_device_ids;
};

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

/// Loads a driver as a loader would, but alone, so that a fault is its own.
Json probe(const std::string& library) {
    const auto find =
        runtime::Library(library).find<void*(CL_API_CALL*)(const char*)>("clGetExtensionFunctionAddress");
    const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(
        find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
    if (list == nullptr) fail("{} is not an OpenCL driver", library);
    std::array<cl_platform_id, 16> platforms{};
    cl_uint count = 0;
    Json names = Json::array();
    if (list(0, nullptr, &count) != CL_SUCCESS || count == 0)
        fail("it finds none of its hardware, or its kernel module is not loaded");
    list(std::min<cl_uint>(count, platforms.size()), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        if (platform == nullptr) continue;
        const Dispatch& calls = **reinterpret_cast<Dispatch**>(platform);
        names.push_back(runtime::query_text(calls.get_platform_info, platform, CL_PLATFORM_NAME));
        calls.get_device_ids(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    }
    return {{"platforms", names}};
}

Json reply_to(const std::string& question, const std::string& subject) try {
    if (question == "loader")
        return {{"path", runtime::library_holding(reinterpret_cast<void*>(runtime::cl().GetPlatformIDs))}};
    if (question == "devices") return list_devices();
    if (question == "default") return {{"name", Device().info().name}};
    return question == "kernel" ? run_a_kernel(std::stoul(subject)) : probe(subject);
} catch (const std::exception& error) {
    return {{"error", error.what()}};
}

Json fatal(const std::string& error) {
    return {{"error", error}, {"fatal", true}};
}

}  // namespace

Json ask_child(double seconds, const std::string& question, const std::string& subject) {
    Piped child({own_program, std::string(child_command), question, subject}, Piped::Way::from);
    const std::optional<Piped::Ending> ending = child.wait_for(seconds);
    if (!ending) return fatal(fmt::format("it hangs: there was no answer in {} s", seconds));
    if (!ending->crash.empty()) return fatal("it crashes: " + ending->crash);
    const Json reply = Json::parse(child.pipe(), nullptr, false);
    return reply.is_object() ? reply
                             : fatal(fmt::format("it ends the process, with status {}", ending->status));
}

void answer_parent(const std::string& question, const std::string& subject) {
    const File parent = isolate();
    write_bytes(parent.get(), to_text(reply_to(question, subject)));
    std::_Exit(std::fflush(parent.get()));
}

}  // namespace cloom::cli
