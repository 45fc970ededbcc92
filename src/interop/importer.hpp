#pragma once

#include "api/foreign.hpp"
#include "backend/opencl/context.hpp"
#include "base/fail.hpp"

#include <cloom/external.hpp>

namespace cloom::external {

/// A device, as the imports of other APIs' memory use it.
class Importer {
public:
    explicit Importer(const Options& given)
        : options(given), context(runtime::Context::of(given.device ? *given.device : Device())) {}

    bool has(std::string_view extension) const { return context.hardware().info.has_extension(extension); }

    template <class Function>
    Function function(const char* name) const {
        void* const found = runtime::entry_point(context.hardware().platform, name);
        if (found == nullptr) fail("the driver of {} lacks {}", context.hardware().info.name, name);
        return reinterpret_cast<Function>(found);
    }

    /// The pair of calls for "GLObjects", "EGLObjectsKHR" or "ExternalMemObjectsKHR".
    runtime::Handover handover(const std::string& objects) const {
        return {function<runtime::Handover::Call>(("clEnqueueAcquire" + objects).c_str()),
                function<runtime::Handover::Call>(("clEnqueueRelease" + objects).c_str())};
    }

    /// For when no extension serves. Throws unless the caller allows a copy.
    void ask_for_copy(std::string_view what, std::string_view extensions) const {
        if (!options.allow_copy)
            throw Unsupported(
                fmt::format("{} cannot share {}: that needs {}; set allow_copy to make one copy",
                            context.hardware().info.name, what, extensions));
    }

    const Options& options;
    runtime::Context& context;
};

}  // namespace cloom::external
