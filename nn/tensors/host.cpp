#include "tensors/host.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "detail/calls.hpp"
#include "tensors/selection.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::nn {
namespace {

std::vector<double> numbers_in(const std::vector<std::byte>& bytes, Type type) {
    const std::size_t size = size_of(type);
    std::vector<double> numbers(bytes.size() / size);
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = load_sample(type, &bytes[i * size]);
    return numbers;
}

}  // namespace

Tensor on_host(const Tensor& tensor) {
    if (tensor.is_constant()) return tensor;
    if (tensor.count() == 0) return constant(tensor.type, tensor.dims, std::vector<double>());
    const Image rows = rows_in(tensor, natural_layout(tensor.rank()));
    std::vector<std::byte> bytes(static_cast<std::size_t>(tensor.count()) * size_of(rows.type()));
    rows.read({bytes.data(), rows.type(), rows.shape()});
    if (rows.type() != tensor.type) return constant(tensor.type, tensor.dims, numbers_in(bytes, rows.type()));
    return constant(tensor.type, tensor.dims, std::move(bytes));
}

std::vector<double> numbers_of(const Tensor& tensor) {
    constexpr std::int64_t most = 1 << 28;
    if (tensor.count() > most)
        refuse("a tensor that is worked out on the host may have {} samples, but one has the shape {}", most,
               describe_dims(tensor.dims));
    if (!tensor.is_constant()) detail::forget_call();
    return numbers_in(bytes_in(on_host(tensor), natural_layout(tensor.rank())), tensor.type);
}

Dims integers_of(const Tensor& tensor) {
    constexpr auto most = static_cast<double>(largest_integer);
    Dims integers;
    for (const double number : numbers_of(tensor))
        integers.push_back(std::isnan(number) ? 0
                                              : static_cast<std::int64_t>(std::clamp(number, -most, most)));
    return integers;
}

double number_of(const Tensor& tensor) {
    if (tensor.count() != 1)
        refuse("one number is needed in place of a tensor of shape {}", describe_dims(tensor.dims));
    return numbers_of(tensor).front();
}

}  // namespace cloom::nn
