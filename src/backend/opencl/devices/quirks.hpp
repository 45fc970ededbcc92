#pragma once

#include <cloom/device.hpp>

namespace cloom::runtime {

/// Faults of drivers that cloom works around.
struct Quirks {
    /// Oclgrind 21.10 optimises to LLVM intrinsics, such as `llvm.abs`, that it then cannot run.
    bool fails_when_optimised = false;
    /// Oclgrind 21.10 crashes when one thread builds while another builds or makes a kernel.
    bool builds_one_at_a_time = false;
    /// Mesa's llvmpipe silently ends a work-item's loops after 65,535 turns in all. It runs work-items in
    /// lanes, as a GPU does, so it gets a GPU's short ones.
    bool cuts_loops_short = false;
    /// A phone's GPU reports all the RAM as its own, but the system ends an app that sits on much of it.
    bool overstates_memory = false;
    /// Some versions of Adreno's compiler crash on a large program, or give up with no message.
    bool fails_on_large_programs = false;
    /// PoCL wakes its workers for each kernel, and Linux often puts two of them on one core.
    bool shares_cores = false;
    /// PoCL spends 0.13 s of each build on Clang's header of built-in functions. If it is asked for a binary,
    /// it also compiles each kernel a second time, for work-groups of any size, and never runs that code.
    bool builds_slowly = false;
};

Quirks quirks_of(const DeviceInfo& info);

}  // namespace cloom::runtime
