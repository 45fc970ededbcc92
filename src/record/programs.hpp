#pragma once

#include "backend/opencl/programs/program.hpp"
#include "base/lru.hpp"
#include "lower/kernel.hpp"

#include <mutex>

namespace cloom::exec {

/// The entry points of a built program.
using Program = std::vector<runtime::Kernel>;

/// One group of a cached plan.
struct PlannedKernel {
    plan::Group group;
    lower::Kernel code;
    /// Null until it is built, and for a routine that has no source.
    std::shared_ptr<const Program> program;

    bool needs_build() const { return !program && !code.source.empty(); }
};

using Plan = std::vector<PlannedKernel>;

/// A device's built programs, by their source. Any thread may use it, and one waits only for the builds that
/// it needs itself.
class ProgramCache {
public:
    struct Order {
        const lower::Kernel* code;
        /// For traces.
        std::string name;
    };

    explicit ProgramCache(runtime::Context& context) : context_(context) {}

    /// Builds those that it lacks side by side. Throws the error of the first that fails.
    std::vector<std::shared_ptr<const Program>> get(std::span<const Order> orders);

private:
    struct Entry {
        /// Held while it is built.
        std::mutex mutex;
        std::shared_ptr<const Program> program;
    };

    std::shared_ptr<const Program> get(const Order& order);

    runtime::Context& context_;
    std::mutex mutex_;
    Lru<std::shared_ptr<Entry>> entries_{512};
};

}  // namespace cloom::exec
