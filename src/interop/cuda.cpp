#include "detail/cuda.hpp"

#include "base/shape.hpp"
#include "detail/calls.hpp"
#include "detail/routines.hpp"
#include "interop/cuda_memory.hpp"

namespace cloom::detail {
namespace {

using external::CudaGpu;

/// The plane of a block, which stays lent until no kernel uses it.
exec::Foreign plane_of(const CudaGpu& gpu, const std::shared_ptr<const CudaGpu::Block>& block,
                       const external::Plane& plane, bool is_written) {
    const external::Importer device({gpu.opencl.options.device, false, is_written ? nullptr : block});
    return external::plane_in(device, block->allocation, plane, is_written);
}

std::vector<std::int64_t> packed_strides(const std::vector<std::int64_t>& dims) {
    std::vector<std::int64_t> strides(dims.size(), 1);
    for (std::size_t axis = dims.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * dims[axis];
    return strides;
}

/// The samples of a tensor with any strides, from the bytes that they span. `first` is where its first lies.
Image gathered(const Image& span, const CudaTensor& tensor, const Shape& shape, std::int64_t first) {
    std::vector<int> axes;
    for (std::size_t axis = 0; axis < tensor.dims.size(); ++axis)
        axes.insert(axes.end(),
                    {static_cast<int>(tensor.dims[axis]), static_cast<int>(tensor.strides[axis])});
    const std::size_t bytes = size_of(tensor.type);
    WholeKernel node(span, {core_source("strided.cl")},
                     fmt::format("Word={}", bytes == 1   ? "uchar"
                                            : bytes == 2 ? "ushort"
                                            : bytes == 4 ? "uint"
                                                         : "uint2"));
    const Array packed = node.blank({tensor.type, shape});
    const Size size{static_cast<int>(shape.width * shape.channels),
                    static_cast<int>(shape.height * shape.batch)};
    node.launch("gather_strided", size, span, static_cast<int>(first), Image(axes, span.device()),
                static_cast<int>(tensor.dims.size()), size, packed);
    return node.finish(packed);
}

}  // namespace

Image import_cuda(const CudaTensor& tensor) {
    const Shape shape = Shape::from_dims(tensor.dims);
    check_shape(shape);
    CudaGpu& gpu = CudaGpu::numbered(tensor.ordinal);
    const std::vector<std::int64_t> packed = packed_strides(tensor.dims);
    std::int64_t lowest = 0, highest = 0;
    bool is_packed = true;
    for (std::size_t axis = 0; axis < packed.size(); ++axis) {
        (tensor.strides[axis] < 0 ? lowest : highest) += tensor.strides[axis] * (tensor.dims[axis] - 1);
        is_packed = is_packed && (tensor.dims[axis] == 1 || tensor.strides[axis] == packed[axis]);
    }
    const std::int64_t count = highest - lowest + 1;
    const std::size_t sample = size_of(tensor.type), bytes = static_cast<std::size_t>(count) * sample;
    if (const std::uint64_t most = exec::largest_band(gpu.opencl.context.limits()); bytes > most)
        refuse("a CUDA tensor may span {} bytes, but this one spans {}", most, bytes);
    const auto block = gpu.lend(bytes);
    {
        const external::Owner context = gpu.entered();
        // CU_STREAM_LEGACY.
        constexpr std::uintptr_t stream = 1;
        external::cuda(
            "cuMemcpyDtoDAsync_v2", block->address,
            reinterpret_cast<std::uintptr_t>(tensor.data) + static_cast<std::uint64_t>(lowest) * sample,
            bytes, stream);
        external::cuda("cuStreamSynchronize", stream);
    }
    Image copy = exec::import_from(
        gpu.opencl.context, plane_of(gpu, block, {tensor.type, is_packed ? shape : Shape{count}}, false));
    if (is_packed) return copy;
    const auto gather = [&] {
        begin_step("gather_strided");
        return std::vector{gathered(copy, tensor, shape, -lowest)};
    };
    return CallCache().call({copy}, gather).front();
}

CudaTensor export_cuda(const Image& image) {
    CudaGpu& gpu = CudaGpu::under(image.device());
    const Shape& shape = image.shape();
    const std::vector<std::int64_t> dims = shape.dims();
    if (shape.samples() == 0) return {gpu.ordinal, nullptr, image.type(), dims, packed_strides(dims)};
    const auto block = gpu.lend(static_cast<std::size_t>(shape.samples()) * size_of(image.type()));
    exec::write_into(image, plane_of(gpu, block, {image.type(), shape}, true));
    gpu.opencl.context.finish();
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {gpu.ordinal, reinterpret_cast<void*>(block->address), image.type(), dims, packed_strides(dims),
            block};
}

}  // namespace cloom::detail
