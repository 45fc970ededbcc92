// Writes a trace in the JSON form of the Trace Event Format, which Perfetto opens.
#include "base/files.hpp"
#include "json.hpp"
#include "tasks.hpp"

#include <cloom/cloom.hpp>

#include <map>

namespace cloom::cli {

void traced(Action action, const Options& options) {
    if (options.trace_file.empty()) return action(options);
    // If the trace cannot be written, nothing is. It may go into a folder that the run makes for its outputs.
    const std::filesystem::path folder = std::filesystem::path(options.trace_file).parent_path();
    if (!folder.empty() && (is_batch(options) || std::ranges::any_of(options.outputs, names_folder)))
        std::filesystem::create_directories(folder);
    Draft draft(options.trace_file);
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
    write_bytes(draft.file(), to_text({{"traceEvents", events}}));
    draft.commit();
}

}  // namespace cloom::cli
