#include "cuda.hpp"

#include "detail/cuda.hpp"

#include <cloom/error.hpp>

#include <nanobind/ndarray.h>

namespace cloom::python {
namespace {

namespace nb = nanobind;
using nb::literals::operator""_a;
using detail::CudaTensor;

nb::dlpack::dtype dlpack_type(Type type) {
    using Code = nb::dlpack::dtype_code;
    const char kind = name_of(type).front();
    const Code code = kind == 'b'   ? Code::Bool
                      : kind == 'f' ? Code::Float
                      : kind == 'i' ? Code::Int
                                    : Code::UInt;
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

Type type_for(nb::dlpack::dtype dtype, nb::handle array) {
    for (int i = 0; i <= static_cast<int>(Type::boolean); ++i) {
        if (dlpack_type(static_cast<Type>(i)) == dtype) return static_cast<Type>(i);
    }
    throw UsageError(nb::str("cloom has no type for {}; convert the tensor to uint8, float16, float32, ...")
                         .format(nb::getattr(array, "dtype", nb::str("its samples")))
                         .c_str());
}

nb::object capsule_of(const CudaTensor& tensor) {
    const nb::capsule owner(new CudaTensor(tensor),
                            [](void* held) noexcept { delete static_cast<CudaTensor*>(held); });
    const std::vector<std::size_t> dims(tensor.dims.begin(), tensor.dims.end());
    return nb::cast(nb::ndarray<>(tensor.data, dims.size(), dims.data(), owner, tensor.strides.data(),
                                  dlpack_type(tensor.type), nb::device::cuda::value, tensor.ordinal));
}

}  // namespace

bool is_in_cuda(nb::handle array) {
    const nb::object ask = nb::getattr(array, "__dlpack_device__", nb::none());
    return !ask.is_none() && nb::cast<int>(nb::int_(ask()[0])) == nb::device::cuda::value;
}

Image from_cuda(nb::handle array) {
    // The producer makes this stream, the legacy default one, wait for its own work on the tensor.
    const auto held = nb::cast<nb::ndarray<nb::ro>>(array.attr("__dlpack__")("stream"_a = 1));
    const CudaTensor tensor{held.device_id(),
                            const_cast<void*>(held.data()),
                            type_for(held.dtype(), array),
                            {held.shape_ptr(), held.shape_ptr() + held.ndim()},
                            {held.stride_ptr(), held.stride_ptr() + held.ndim()}};
    const nb::gil_scoped_release unlocked;
    return detail::import_cuda(tensor);
}

void bind_cuda(nb::module_& module, nb::class_<Image>& images) {
    nb::class_<CudaTensor>(module, "CudaTensor",
                           "A computed image in CUDA's memory, for the from_dlpack of PyTorch, CuPy or JAX.")
        .def(
            "__dlpack_device__",
            [](const CudaTensor& tensor) { return nb::make_tuple(nb::device::cuda::value, tensor.ordinal); },
            nb::sig("def __dlpack_device__(self) -> tuple[int, int]"))
        .def(
            "__dlpack__",
            [](const CudaTensor& tensor, const nb::kwargs& options) {
                // The tensor is complete, so no stream need wait.
                const nb::object place = options.get("dl_device", nb::none());
                if (options.get("copy", nb::none()).is(nb::bool_(true)) ||
                    (!place.is_none() &&
                     !place.equal(nb::make_tuple(nb::device::cuda::value, tensor.ordinal))))
                    throw nb::buffer_error(
                        "this tensor is shared in place; copy the result, or read the image itself");
                return capsule_of(tensor);
            },
            nb::sig("def __dlpack__(self, **options: typing.Any) -> typing.Any"));
    images.def("cuda", &detail::export_cuda, nb::call_guard<nb::gil_scoped_release>(),
               "Computes the image into new memory that CUDA sees, as in torch.from_dlpack(image.cuda()).");
}

}  // namespace cloom::python
