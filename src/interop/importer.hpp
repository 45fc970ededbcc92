#pragma once

#include "api/foreign.hpp"
#include "backend/opencl/context.hpp"
#include "base/fail.hpp"

#include <cloom/external.hpp>

namespace cloom::external {

using Owner = std::shared_ptr<const void>;

/// A device, as the imports of other APIs' memory use it.
class Importer {
public:
    explicit Importer(Options given)
        : options(std::move(given)),
          context(runtime::Context::of(options.device ? *options.device : Device())) {}

    const std::string& name() const { return context.hardware().info.name; }
    bool has(std::string_view extension) const { return context.hardware().info.has_extension(extension); }

    template <class Function>
    Function function(const std::string& symbol) const {
        void* const found = runtime::entry_point(context.hardware().platform, symbol.c_str());
        if (found == nullptr) fail("the driver of {} lacks {}", name(), symbol);
        return reinterpret_cast<Function>(found);
    }

    /// The pair of calls for such as "GLObjects" or "ExternalMemObjectsKHR".
    runtime::Handover handover(const std::string& objects) const {
        return {function<runtime::Handover::Call>("clEnqueueAcquire" + objects),
                function<runtime::Handover::Call>("clEnqueueRelease" + objects)};
    }

    /// Calls `share`, which gives nothing if the device lacks what it `needs`. If it does, or if the driver
    /// refuses, this throws unless the caller allows a copy.
    template <class Share>
    auto try_to_share(std::string_view what, std::string_view needs, const Share& share) const {
        std::string reason = fmt::format("that needs {}", needs);
        try {
            if (auto shared = share()) return shared;
        } catch (const UsageError&) {
            throw;
        } catch (const Error& error) {
            reason = error.what();
        }
        if (!options.allow_copy)
            throw Unsupported(
                fmt::format("{} cannot share {}: {}; set allow_copy to make one copy", name(), what, reason));
        return decltype(share())();
    }

    /// A buffer on a handle of cl_khr_external_memory.
    runtime::Owned<cl_mem> buffer_on_handle(cl_ulong type, cl_ulong handle, cl_mem_flags access,
                                            std::size_t bytes) const;

    /// The same for a file descriptor, which it takes over.
    runtime::Owned<cl_mem> buffer_on_descriptor(cl_ulong type, int descriptor, cl_mem_flags access,
                                                std::size_t bytes) const;

    /// Whether its context was made with this property. It may be one that the caller made and cloom adopted.
    bool was_opened_with(cl_context_properties property) const;

    /// The same hardware, in a new context with these pairs of a property and its value.
    Device opened_with(std::string_view action, std::vector<cl_context_properties> properties) const;

    Options options;
    runtime::Context& context;
};

/// Names a piece of another API's memory: what kind it is, whose it is, and which.
struct Resource {
    std::string_view kind;
    const void* holder;
    std::uint64_t number;

    auto operator<=>(const Resource&) const = default;
};

/// Notes that an image reads the resource, and gives the image.
Image note_reader(const Resource& resource, Image image);

/// Computes the lazy images that read the resource, so that they keep their pixels and let go of it, and
/// waits until no kernel uses it. It says whether an image that lies in the resource itself is left.
bool settle_readers(const Resource& resource);

}  // namespace cloom::external
