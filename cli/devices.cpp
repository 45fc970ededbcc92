#include "job.hpp"
#include "json.hpp"

namespace cloom::cli {

void list_devices(const Options& options) {
    select_device(options);
    const Device chosen;
    Json list = Json::array();
    for (const Device& device : devices()) {
        const DeviceInfo& info = device.info();
        if (!options.json)
            fmt::print("{} {}: {} ({}, {}, {} MiB)\n", device == chosen ? '*' : ' ', list.size(), info.name,
                       info.type, info.platform, info.memory_bytes >> 20U);
        list.push_back({{"name", info.name},
                        {"platform", info.platform},
                        {"type", info.type},
                        {"vendor", info.vendor},
                        {"version", info.version},
                        {"driver_version", info.driver_version},
                        {"compute_units", info.compute_units},
                        {"memory_bytes", info.memory_bytes},
                        {"shares_host_memory", info.shares_host_memory},
                        {"default", device == chosen}});
    }
    if (options.json) print_json(list);
}

}  // namespace cloom::cli
