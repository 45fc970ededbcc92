// A caller's queue, buffers and images.
#include "backend/opencl/api.hpp"
#include "calls.hpp"
#include "noise.hpp"

#include <gtest/gtest.h>
#include <cloom/opencl.hpp>

namespace cloom::test {
namespace {

using runtime::cl;
using runtime::create;
using runtime::Owned;

/// A context and a queue that cloom did not make.
struct Caller {
    opencl::Handles cloom = opencl::handles();
    Owned<cl_context> context = create("", cl().CreateContext, nullptr, 1, &cloom.device, nullptr, nullptr);
    Owned<cl_command_queue> queue = create("", cl().CreateCommandQueue, context.get(), cloom.device, 0);
    Device device = opencl::adopt(queue.get());

    Owned<cl_mem> buffer(Bytes bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        return create("", cl().CreateBuffer, context.get(), flags | CL_MEM_COPY_HOST_PTR, bytes.size(),
                      bytes.data());
    }

    Owned<cl_mem> texture(const Image& image, cl_image_format format) const {
        cl_image_desc extent{};
        extent.image_type = CL_MEM_OBJECT_IMAGE2D;
        extent.image_width = static_cast<std::size_t>(image.shape().width);
        extent.image_height = static_cast<std::size_t>(image.shape().height);
        return create("", cl().CreateImage, context.get(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format,
                      &extent, bytes_of(image).data());
    }

    Bytes read(cl_mem memory, std::size_t count) const {
        Bytes bytes(count);
        runtime::check(
            cl().EnqueueReadBuffer(queue.get(), memory, CL_TRUE, 0, count, bytes.data(), 0, nullptr, nullptr),
            "read");
        return bytes;
    }

    Bytes read_texture(cl_mem memory, const Image& like) const {
        const std::size_t count = bytes_of(like).size();
        const Owned<cl_mem> rows = buffer(Bytes(count));
        const std::array<std::size_t, 3> origin{}, region{static_cast<std::size_t>(like.shape().width),
                                                          static_cast<std::size_t>(like.shape().height), 1};
        runtime::check(cl().EnqueueCopyImageToBuffer(queue.get(), memory, rows.get(), origin.data(),
                                                     region.data(), 0, 0, nullptr, nullptr),
                       "copy");
        return read(rows.get(), count);
    }
};

const Caller& caller() {
    static const auto* const one = new Caller();
    return *one;
}

TEST(Adoption, AQueueIsOneDevice) {
    EXPECT_EQ(opencl::adopt(caller().queue.get()), caller().device);
    EXPECT_EQ(opencl::adopt(opencl::handles().queue), Device());
    EXPECT_NE(caller().device, Device());
    EXPECT_EQ(opencl::handles(caller().device).context, caller().context.get());
}

TEST(Buffers, RowsAtAnyOffsetAndStrideAndNoByteOutsideThem) {
    const Shape shape{21, 9, 3};
    for (const auto& [offset, stride] : {std::pair<std::size_t, std::size_t>{32, 80}, {7, 67}}) {
        for (const char* text : {"gaussian_blur(3)", "flip(1)", "box_blur([3, 15])"}) {
            const Bytes before = noise(offset + 8 * stride + 63 + 17);
            Bytes expected = before;
            const Pipeline pipeline(text);
            pipeline(Image({&before[offset], Type::u8, shape, stride}))
                .read({&expected[offset], Type::u8, shape, stride});
            const Owned<cl_mem> source = caller().buffer(before), target = caller().buffer(before);
            const Image result = pipeline(
                opencl::import_buffer({source.get(), Type::u8, shape, stride, offset}, caller().device));
            for (cl_mem memory : {target.get(), source.get()}) {
                opencl::write_buffer(result, {memory, Type::u8, shape, stride, offset});
                EXPECT_EQ(caller().read(memory, before.size()), expected) << text << " at " << offset;
            }
        }
    }
}

TEST(Buffers, AnImportedImageServesEveryReader) {
    const Bytes bytes = noise(5 + 12);
    const Bytes rows(bytes.begin() + 5, bytes.end());
    const Image image =
        opencl::import_buffer({caller().buffer(bytes).get(), Type::u8, {4, 3}, 0, 5}, caller().device);
    EXPECT_EQ(bytes_of(image), rows);
    EXPECT_EQ(bytes_of(image.to(Device())), rows);
    const Kernel same = Kernel::from_source(
        "kernel void same(const global uchar* a, global uchar* b) { b[get_global_id(0)] = "
        "a[get_global_id(0)]; }",
        "", {"", caller().device});
    EXPECT_EQ(bytes_of(same.run({image, Output::like(image)}, {.range = {12}})[0]), rows);
    EXPECT_EQ(bytes_of(from_yuv(image, YuvFormat::nv12)),
              bytes_of(from_yuv(image.to(Device()), YuvFormat::nv12)));
    Stream stream(caller().device);
    stream.push(image);
    Bytes popped(12);
    stream.pop(View{popped.data(), Type::u8, {4, 3}});
    EXPECT_EQ(popped, rows);
}

TEST(Buffers, AnExportedOneHoldsTheResult) {
    const Image result = negate(Image(Bytes{1, 2, 3}, caller().device));
    EXPECT_EQ(caller().read(opencl::export_buffer(result).memory, 3), (Bytes{254, 253, 252}));
}

TEST(Buffers, AnExportedOneHoldsWhatNoKernelHasRead) {
    const Image image(Bytes{1, 2, 3}, caller().device);
    EXPECT_EQ(caller().read(opencl::export_buffer(image).memory, 3), (Bytes{1, 2, 3}));
}

TEST(Buffers, MistakesAreNamed) {
    const Owned<cl_mem> memory = caller().buffer(Bytes(64), CL_MEM_READ_ONLY);
    const auto taking = [&](opencl::Buffer rows, const Device& device = caller().device) {
        rows.memory = memory.get();
        return refusal([&] { opencl::import_buffer(rows, device); });
    };
    EXPECT_NE(taking({.shape = {8, 8}, .offset = 1}).find("ends at byte 65, but the buffer has 64"),
              std::string::npos);
    EXPECT_NE(taking({.shape = {8, 8}}, Device()).find("another OpenCL context"), std::string::npos);
    EXPECT_NE(taking({.type = Type::f32, .shape = {2, 2}, .offset = 2}).find("multiples of 4"),
              std::string::npos);
    EXPECT_NE(taking({.shape = {8, 2}, .row_stride = 4}).find("row stride"), std::string::npos);
    EXPECT_NE(refusal([&] { opencl::import_image(memory.get(), caller().device); }).find("not a 2-D"),
              std::string::npos);
    const Image image(Bytes(64), caller().device);
    EXPECT_NE(refusal([&] { opencl::write_buffer(image, {memory.get(), Type::u8, {64}}); }).find("only read"),
              std::string::npos);
}

TEST(Textures, AChainFromOneToAnotherIsOneKernelAndNoCopy) {
    const Image photo = noise_image({37, 23, 4});
    // A CPU interpolates in a whole kernel, with one copy before it and one after. llvmpipe works as a GPU.
    const DeviceInfo& info = caller().device.info();
    const int around = info.type == "cpu" && !info.name.starts_with("llvmpipe") ? 2 : 0;
    for (const auto& [text, more] : {std::pair("gaussian_blur(3) | laplacian", 0),
                                     {"resize(50, 19, nearest) | negate", 0},
                                     {"resize(50, 19) | negate", around},
                                     {"warp_affine([1, 0.5, 0, 0, 1, 0])", around}}) {
        const Image expected = Pipeline(text)(photo);
        const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
        const Owned<cl_mem> source = caller().texture(photo, format),
                            target = caller().texture(negate(expected), format);
        const Image result = Pipeline(text)(opencl::import_image(source.get(), caller().device));
        const std::tuple before(counters().kernels_launched + 1 + more,
                                kernels() + (is_mocked() ? 1 + more : 0), copies());
        opencl::write_image(result, target.get());
        EXPECT_EQ(std::tuple(counters().kernels_launched, kernels(), copies()), before) << text;
        EXPECT_EQ(caller().read_texture(target.get(), expected), bytes_of(expected)) << text;
    }
}

TEST(Textures, EachKindOfSampleKeepsItsBits) {
    const Image bytes = noise_image({19, 5, 4});
    for (const auto& [image, type] :
         {std::pair<Image, cl_channel_type>{convert(bytes, Type::u16, 257), CL_UNORM_INT16},
          {convert(bytes, Type::i16, -100), CL_SIGNED_INT16},
          {bytes, CL_UNSIGNED_INT8},
          {convert(bytes, Type::f32, 0.3), CL_FLOAT}}) {
        const Owned<cl_mem> texture = caller().texture(image, {CL_RGBA, type});
        opencl::write_image(flip(opencl::import_image(texture.get(), caller().device), 0), texture.get());
        EXPECT_EQ(caller().read_texture(texture.get(), image), bytes_of(flip(image, 0))) << type;
    }
}

TEST(Textures, AnyStepMayReadOne) {
    const Image photo = noise_image({20, 18, 4});
    const Owned<cl_mem> texture = caller().texture(photo, {CL_RGBA, CL_UNORM_INT8});
    for (const char* text : {"sum", "box_blur(15)", "hconcat(in)", "to_tensor(8)"}) {
        EXPECT_EQ(bytes_of(Pipeline(text)(opencl::import_image(texture.get(), caller().device))),
                  bytes_of(Pipeline(text)(photo)))
            << text;
    }
}

}  // namespace
}  // namespace cloom::test
