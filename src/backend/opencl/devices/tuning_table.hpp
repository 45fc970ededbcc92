#pragma once

#include "base/tuning.hpp"
#include "cloom/device.hpp"

namespace cloom::runtime {

/// The defaults, under what the table has for the device's vendor, under what it has for the device.
Tuning tabled_tuning(const DeviceInfo& info);

/// The same, under what `store_tuning` kept, under `CLOOM_TUNING`.
Tuning tuning_of(const DeviceInfo& info);

/// Keeps it in the cache, for this device and driver. Throws if it cannot.
void store_tuning(const DeviceInfo& info, const Tuning& tuning);

}  // namespace cloom::runtime
