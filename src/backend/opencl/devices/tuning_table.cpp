#include "backend/opencl/devices/tuning_table.hpp"

#include "backend/opencl/programs/disk_cache.hpp"
#include "base/environment.hpp"
#include "base/fail.hpp"

namespace cloom::runtime {
namespace {

/// For the devices whose vendor and name hold these words.
struct TuningRow {
    std::string_view vendor;
    std::string_view device;
    std::string_view settings;
};

/// A vendor's row comes before those of its devices.
constexpr std::array tuning_rows{
    TuningRow{"NVIDIA", "", "widest_patch=16,rows_ahead=2,rows_at_once=3,gather_rows=8,tallest_patch=18"},
    TuningRow{"NVIDIA", "H100", "pairs=2"},
    TuningRow{"NVIDIA", "H200", "pairs=2"},
    // A Xeon gathers two words of 32 bits faster than it takes apart one of 64.
    TuningRow{"GenuineIntel", "", "pair_bytes=4"},
    // These follow from published limits, and were never measured: few registers, small groups, and on a
    // Mali no local memory that is faster than the rest.
    TuningRow{"ARM", "", "group_size=64,patch_registers=60,tallest_patch=18,tiled_kilopixels=0"},
    TuningRow{"ARM", "Mali-T", "widest_patch=4"},
    TuningRow{"QUALCOMM", "", "patch_registers=60,patches_per_unit=4096,tallest_patch=18"},
    TuningRow{"Imagination", "", "group_size=64,patch_registers=60,widest_patch=4"},
    TuningRow{"Apple", "", "patch_registers=90"},
};

/// The knobs may change between releases.
std::string tuning_key(const DeviceInfo& info) {
    return fmt::format("tuning {}\n{}\n{}\n{}\n", CLOOM_VERSION, info.platform, info.name,
                       info.driver_version);
}

}  // namespace

Tuning tabled_tuning(const DeviceInfo& info) {
    Tuning tuning;
    for (const TuningRow& row : tuning_rows) {
        if (info.vendor.find(row.vendor) != std::string::npos &&
            info.name.find(row.device) != std::string::npos)
            tuning = with_settings(tuning, row.settings);
    }
    return tuning;
}

Tuning tuning_of(const DeviceInfo& info) {
    const std::optional<std::string> stored =
        disk_cache_is_on() ? load_cached(tuning_key(info)) : std::nullopt;
    return with_settings(with_settings(tabled_tuning(info), stored.value_or("")),
                         environment("CLOOM_TUNING"));
}

void store_tuning(const DeviceInfo& info, const Tuning& tuning) {
    if (disk_cache_is_on()) store_cached(tuning_key(info), to_text(tuning));
    if (!disk_cache_is_on() || load_cached(tuning_key(info)) != to_text(tuning))
        fail("cannot store the tuning; set CLOOM_CACHE_DIR to a folder that you can write to");
}

}  // namespace cloom::runtime
