#include "api/operators/tables.hpp"

#include "api/image.hpp"
#include "base/samples.hpp"
#include "graph/arguments.hpp"

namespace cloom::exec {

Image table_on(const Device& device, const List& list, Type type) {
    const std::size_t size = size_of(type);
    std::vector<std::byte> samples(list.numbers.size() * size);
    for (std::size_t i = 0; i < list.numbers.size(); ++i)
        store_sample(type, list.numbers[i], &samples[i * size]);
    Image table(ConstView{samples.data(), type, graph::shape_of(list)}, device);
    // Later, its upload would wait between two kernels.
    put_on_device(table);
    return table;
}

}  // namespace cloom::exec
