#pragma once

#include "tensors/tensor.hpp"

#include <cloom/operator.hpp>

// Element-wise layers are ordinary operators, so they fuse into the kernels around them.
namespace cloom::nn {

struct Formula {
    using OnHost = double (*)(const double* operands);

    /// OpenCL C in the operands a, b, c and so on. Its value is cast to the result's type, which it may call
    /// R.
    Formula(const char* code, OnHost function = nullptr) : text(code), on_host(function) {}

    const char* text;
    /// The same for constants. Those that shapes and weights are worked out with have one, and so cause no
    /// build.
    OnHost on_host;
};

/// The operands broadcast. The result has the first one's type, unless you say.
Tensor compute(const Formula& formula, const Tensors& operands, std::optional<Type> type = {});

/// The same, but a result of f16 stays f32 on the device. Squares need that, since they soon overflow.
Tensor compute_unrounded(const Formula& formula, const Tensors& operands);

/// As ONNX casts: a float is cut to an integer, and an integer wraps.
Tensor cast(const Tensor& tensor, Type type);

Tensor plus(const Tensor& a, const Tensor& b);
Tensor times(const Tensor& a, const Tensor& b);

/// The results of an operator that takes the operands in order, and then `parameters`.
Tensors apply_to_samples(const Operator& op, const Tensors& operands,
                         const std::vector<Argument>& parameters);

/// The samples of `data` at these indices into all of it, in NumPy's order.
Tensor taken(const Tensor& data, const Tensor& indices);

}  // namespace cloom::nn
