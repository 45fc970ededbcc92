#pragma once

#include <cloom/device.hpp>

namespace cloom::runtime {

/// Faults and habits of drivers that cloom works around.
struct Quirks {
    /// Oclgrind 21.10 optimises to LLVM intrinsics, such as `llvm.abs`, that it then cannot run.
    bool fails_when_optimised = false;
};

Quirks quirks_of(const DeviceInfo& info);

}  // namespace cloom::runtime
