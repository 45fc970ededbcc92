// What a call costs beside hand-written OpenCL, and Sobel with its transfers beside plain serial C++.

#include "backend/opencl/context.hpp"
#include "backend/opencl/programs/program.hpp"
#include "timing.hpp"

#include <fmt/format.h>
#include <cloom/cloom.hpp>

#include <cstring>
#include <random>

namespace {

using namespace cloom;
using runtime::cl;
using Bytes = std::vector<std::uint8_t>;

constexpr std::string_view by_hand = R"(
kernel void laplacian(const global uchar4* src, global uchar4* dst) {
    const int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0), h = get_global_size(1);
    const int left = abs(x - 1), right = x + 1 < w ? x + 1 : w - 2, up = abs(y - 1), down = y + 1 < h ? y + 1 : h - 2;
    dst[y * w + x] = convert_uchar4_sat(convert_int4(src[y * w + left]) + convert_int4(src[y * w + right]) +
        convert_int4(src[up * w + x]) + convert_int4(src[down * w + x]) - 4 * convert_int4(src[y * w + x]));
})";

Bytes noise(const Shape& shape) {
    Bytes bytes(static_cast<std::size_t>(shape.samples()));
    std::ranges::generate(bytes, [random = std::mt19937(static_cast<unsigned>(shape.width))]() mutable {
        return static_cast<std::uint8_t>(random() % 64);
    });
    return bytes;
}

/// One pixel a work-item, in a plain queue of its own, with its arguments set once.
struct HandWritten {
    explicit HandWritten(const Shape& shape)
        : range{static_cast<std::size_t>(shape.width), static_cast<std::size_t>(shape.height)},
          bytes(4 * range[0] * range[1]) {
        kernel.set(0, in.handle());
        kernel.set(1, out.handle());
    }

    void launch() const {
        const std::array<std::size_t, 2> group{32, 4};
        runtime::check(cl().EnqueueNDRangeKernel(queue.get(), kernel.handle(), 2, nullptr, range.data(),
                                                 group.data(), 0, nullptr, nullptr),
                       "launch");
    }

    void with_transfers() const {
        runtime::check(cl().EnqueueWriteBuffer(queue.get(), in.handle(), CL_FALSE, 0, bytes, host_in.data(),
                                               0, nullptr, nullptr),
                       "upload");
        launch();
        runtime::check(cl().EnqueueReadBuffer(queue.get(), out.handle(), CL_TRUE, 0, bytes, host_out.data(),
                                              0, nullptr, nullptr),
                       "download");
    }

    std::array<std::size_t, 2> range;
    std::size_t bytes;
    runtime::Context& context = runtime::Context::of(Device());
    runtime::Owned<cl_command_queue> queue = runtime::create("make a queue", cl().CreateCommandQueue,
                                                             context.handle(), context.hardware().device, 0);
    runtime::Kernel kernel{context, runtime::build_program(context, {by_hand, "", "laplacian"}).handle.get(),
                           "laplacian"};
    runtime::Buffer in = context.pool().allocate(bytes), out = context.pool().allocate(bytes);
    runtime::Pinned host_in{context, bytes}, host_out{context, bytes};
};

void time_a_call() {
    const Shape shape{32, 4, 4};
    const Image image(ConstView{noise(shape).data(), Type::u8, shape});
    const HandWritten bare(shape);
    const bench::Comparison times = bench::compare(
        [&] { evaluate({negate(image)}); }, [&] { bare.launch(), cl().Finish(bare.queue.get()); }, 2001);
    fmt::print("A cached call on 128 pixels: {:.1f} us, and a bare launch {:.1f} us\n", times.ours_us,
               times.theirs_us);
}

void time_a_frame() {
    const Shape shape{1280, 720, 4};
    const Bytes frame = noise(shape);
    const HandWritten hand(shape);
    std::memcpy(hand.host_in.data(), frame.data(), frame.size());
    hand.with_transfers();
    laplacian(Image::fill(Type::u8, shape, [&](const View& view) {
        std::memcpy(view.data, frame.data(), frame.size());
    })).view([&](const ConstView& view) {
        if (std::memcmp(view.data, hand.host_out.data(), frame.size()) != 0)
            throw Error("the two Laplacians differ");
    });
    // On both sides the frame is in pinned memory already, as if a camera had written it.
    const bench::Comparison times = bench::compare(
        [&] { laplacian(Image::fill(Type::u8, shape, [](const View&) {})).view([](const ConstView&) {}); },
        [&] { hand.with_transfers(); }, 201);
    fmt::print(
        "A 720p RGBA Laplacian with both transfers: {:.0f} us, and by hand {:.0f} us: {:.2f} times as long\n",
        times.ours_us, times.theirs_us, 1 / times.ratio);
}

void serial_sobel(const Bytes& src, Bytes& dst, int side) {
    const auto at = [&](int x, int y) -> int {
        const auto inside = [&](int i) { return i < side ? std::abs(i) : side - 2; };
        return src[inside(y) * side + inside(x)];
    };
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const int dx = at(x + 1, y - 1) + 2 * at(x + 1, y) + at(x + 1, y + 1) - at(x - 1, y - 1) -
                           2 * at(x - 1, y) - at(x - 1, y + 1);
            const int dy = at(x - 1, y + 1) + 2 * at(x, y + 1) + at(x + 1, y + 1) - at(x - 1, y - 1) -
                           2 * at(x, y - 1) - at(x + 1, y - 1);
            dst[y * side + x] = static_cast<std::uint8_t>(std::min(std::abs(dx) + std::abs(dy), 255));
        }
    }
}

void time_sobel(int side) {
    const Shape shape{side, side};
    const Bytes src = noise(shape);
    Bytes ours(src.size()), theirs(src.size());
    const bench::Comparison times = bench::compare(
        [&] {
            sobel_magnitude(Image(ConstView{src.data(), Type::u8, shape}))
                .read({ours.data(), Type::u8, shape});
        },
        [&] { serial_sobel(src, theirs, side); });
    if (ours != theirs) throw Error("the two Sobels differ");
    fmt::print("Sobel, {0}x{0}, with transfers: {1:.0f} us, and serial {2:.0f} us: {3:.1f}x\n", side,
               times.ours_us, times.theirs_us, times.ratio);
}

}  // namespace

int main() try {
    fmt::print("On {}\n", Device().info().name);
    time_a_call();
    time_a_frame();
    for (const int side : {256, 512, 1024, 2048, 4096, 5000}) time_sobel(side);
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
