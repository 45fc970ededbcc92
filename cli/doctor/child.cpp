#include "doctor/child.hpp"

#include "base/fail.hpp"
#include "detail/devices.hpp"
#include "process/piped.hpp"
#include "process/self.hpp"

#include <cloom/cloom.hpp>

namespace cloom::cli {
namespace {

Json list_devices() {
    const detail::Inventory survey = detail::take_inventory();
    Json reply{{"platforms", survey.platforms}, {"devices", Json::array()}, {"skipped", Json::array()}};
    for (const detail::Inventory::Usable& found : survey.usable)
        reply["devices"].push_back({{"name", found.info.name},
                                    {"platform", found.info.platform},
                                    {"type", found.info.type},
                                    {"vendor_id", found.vendor_id}});
    for (const detail::Inventory::Skipped& skipped : survey.skipped)
        reply["skipped"].push_back({skipped.reason, skipped.cure});
    return reply;
}

Json run_a_kernel(std::size_t index) {
    const Image numbers(std::vector<float>{1, 2, 3}, devices().at(index));
    if (add(numbers, numbers).to_vector<float>() != std::vector<float>{2, 4, 6})
        throw Error("it gives wrong numbers");
    return Json::object();
}

Json reply_to(const std::string& question, const std::string& subject) try {
    if (question == "loader") return {{"path", detail::loader_path()}};
    if (question == "devices") return list_devices();
    if (question == "default") return {{"name", Device().info().name}};
    if (question == "kernel") return run_a_kernel(std::stoul(subject));
    return {{"platforms", detail::platforms_of_driver(subject)}};
} catch (const std::exception& error) {
    return {{"error", error.what()}};
}

Json fatal(const std::string& error) {
    return {{"error", error}, {"fatal", true}};
}

}  // namespace

Json ask_child(double seconds, const std::string& question, const std::string& subject) {
    Piped child({own_program, std::string(child_command), question, subject});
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
