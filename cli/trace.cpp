// Writes a trace in the JSON form of the Trace Event Format, which Perfetto opens.
#include "commands.hpp"
#include "json.hpp"

#include <cloom/cloom.hpp>

#include <cerrno>
#include <fstream>
#include <map>

namespace cloom::cli {

void traced(Action action, const Options& options) {
    if (options.trace_file.empty()) return action(options);
    Json events = Json::array();
    std::map<std::string, std::size_t> tracks;
    for (const TraceEvent& event : trace([&] { action(options); })) {
        const auto [track, is_new] =
            tracks.emplace(event.device.empty() ? "host" : event.device, tracks.size() + 1);
        if (is_new)
            events.push_back({{"name", "thread_name"},
                              {"ph", "M"},
                              {"pid", 1},
                              {"tid", track->second},
                              {"args", {{"name", track->first}}}});
        events.push_back({{"name", event.name},
                          {"cat", event.category},
                          {"ph", "X"},
                          {"ts", event.start_microseconds},
                          {"dur", event.microseconds},
                          {"pid", 1},
                          {"tid", track->second},
                          {"args", {{"bytes", event.bytes}}}});
    }
    std::ofstream file(options.trace_file);
    file << to_text({{"traceEvents", events}}) << std::flush;
    if (!file)
        throw Error(
            fmt::format("cannot write '{}': {}", options.trace_file, std::generic_category().message(errno)));
}

}  // namespace cloom::cli
