#include "backend/opencl/devices/quirks.hpp"

namespace cloom::runtime {

Quirks quirks_of(const DeviceInfo& info) {
    const auto is = [&](const char* family) { return info.name.find(family) != std::string::npos; };
    const bool is_pocl_on_cpu = info.platform == "Portable Computing Language" && info.type == "cpu";
    return {.fails_when_optimised = info.platform == "Oclgrind",
            .builds_one_at_a_time = info.platform == "Oclgrind",
            .cuts_loops_short = is("llvmpipe"),
            .overstates_memory = is("Mali") || is("Adreno") || is("PowerVR"),
            .fails_on_large_programs = is("Adreno"),
            .shares_cores = is_pocl_on_cpu,
            .builds_slowly = is_pocl_on_cpu};
}

}  // namespace cloom::runtime
