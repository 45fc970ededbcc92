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
                        {"largest_allocation_bytes", info.largest_allocation_bytes},
                        {"local_memory_bytes", info.local_memory_bytes},
                        {"largest_work_group", info.largest_work_group},
                        {"largest_work_group_sides", info.largest_work_group_sides},
                        {"extensions", info.extensions},
                        {"default", device == chosen}});
        if (!options.verbose) continue;
        for (const auto& [label, value] : device.details()) {
            if (!options.json) fmt::print("     {:<21} {}\n", label, value);
            list.back()["details"][label] = value;
        }
    }
    if (options.json) print_json(list);
}

}  // namespace cloom::cli
