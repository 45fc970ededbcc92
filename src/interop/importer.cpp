#include "interop/importer.hpp"

#include <algorithm>
#include <map>

#ifdef __linux__
#include <unistd.h>
#endif

namespace cloom::external {
namespace {

struct Reader {
    runtime::Context* context;
    std::weak_ptr<exec::Node> node;
};

struct Readers {
    std::mutex mutex;
    std::multimap<Resource, Reader> all;
};

Readers& readers() {
    static auto* const made = new Readers();
    return *made;
}

}  // namespace

runtime::Owned<cl_mem> Importer::buffer_on_handle(cl_ulong type, cl_ulong handle, cl_mem_flags access,
                                                  std::size_t bytes) const {
    using Create =
        cl_mem(CL_API_CALL*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);
    const std::array<cl_ulong, 3> properties{type, handle, 0};
    return runtime::create("import memory", function<Create>("clCreateBufferWithProperties"),
                           context.handle(), properties.data(), access, bytes, nullptr);
}

runtime::Owned<cl_mem> Importer::buffer_on_descriptor(cl_ulong type, int descriptor, cl_mem_flags access,
                                                      std::size_t bytes) const try {
    return buffer_on_handle(type, static_cast<cl_ulong>(descriptor), access, bytes);
} catch (const Error&) {
    // The driver closes it only if the import succeeds.
#ifdef __linux__
    close(descriptor);
#endif
    throw;
}

bool Importer::was_opened_with(cl_context_properties property) const {
    std::array<cl_context_properties, 33> properties{};
    runtime::check(runtime::cl().GetContextInfo(context.handle(), CL_CONTEXT_PROPERTIES, sizeof properties,
                                                properties.data(), nullptr),
                   "answer a query");
    return std::ranges::count(properties, property) != 0;
}

Device Importer::opened_with(std::string_view action, std::vector<cl_context_properties> properties) const {
    const runtime::Hardware& hardware = context.hardware();
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(hardware.platform), 0});
    const auto fresh = runtime::create(action, runtime::cl().CreateContext, properties.data(), 1,
                                       &hardware.device, nullptr, nullptr);
    const auto queue = runtime::create(action, runtime::cl().CreateCommandQueue, fresh.get(), hardware.device,
                                       CL_QUEUE_PROFILING_ENABLE);
    return runtime::Context::in_queue(queue.get()).device();
}

Image note_reader(const Resource& resource, Image image) {
    // An entry outlives its image, since kernels that read it may still be queued.
    constexpr std::size_t most_entries = 1024;
    const std::scoped_lock lock(readers().mutex);
    if (readers().all.size() >= most_entries) {
        std::erase_if(readers().all, [](const auto& entry) {
            if (!entry.second.node.expired()) return false;
            entry.second.context->settle();
            return true;
        });
    }
    readers().all.emplace(resource, Reader{exec::Handles::node(image).context, exec::Handles::watch(image)});
    return image;
}

bool settle_readers(const Resource& resource) {
    const std::scoped_lock lock(readers().mutex);
    auto [entry, end] = readers().all.equal_range(resource);
    bool is_left = false;
    while (entry != end) {
        const std::shared_ptr<exec::Node> node = entry->second.node.lock();
        const bool stays = node && node->is_foreign;
        if (node && !stays) evaluate({exec::Handles::image(node, 0)}, {.wait = false});
        entry->second.context->finish();
        entry = stays ? std::next(entry) : readers().all.erase(entry);
        is_left = is_left || stays;
    }
    return is_left;
}

}  // namespace cloom::external
