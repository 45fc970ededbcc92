#include "exec/tables.hpp"

#include "base/lru.hpp"
#include "base/samples.hpp"
#include "graph/arguments.hpp"
#include "runtime/context.hpp"

namespace cloom::exec {

Image table_on(const Device& device, const List& list, Type type) {
    constexpr std::size_t largest_kept = std::size_t{1} << 20U;
    static auto* const kept = new Lru<Image>(128);  // never destroyed, like the contexts
    static std::mutex mutex;

    const Shape shape = graph::shape_of(list);
    const auto send = [&] {
        const std::size_t size = size_of(type);
        std::vector<std::byte> samples(list.numbers.size() * size);
        for (std::size_t i = 0; i < list.numbers.size(); ++i)
            store_sample(type, list.numbers[i], &samples[i * size]);
        return Image(ConstView{samples.data(), type, shape}, device);
    };
    const std::size_t bytes = list.numbers.size() * sizeof(double);
    if (bytes > largest_kept) return send();
    std::string key(reinterpret_cast<const char*>(list.numbers.data()), bytes);
    append_bytes(key, reinterpret_cast<std::uintptr_t>(&runtime::Context::of(device)), type, shape.height,
                 shape.channels);
    const std::scoped_lock lock(mutex);
    return kept->get(key, send);
}

}  // namespace cloom::exec
