// Times a 4K stream beside its transfers alone, which are plain OpenCL calls on pinned memory in two queues.

#include "memory/side_queue.hpp"
#include "timing.hpp"

#include <cloom/cloom.hpp>

#include <fmt/format.h>

#include <cstring>

namespace {

using namespace cloom;

constexpr int frames = 40;

void time_job(const std::string& text, const Shape& shape) {
    const Pipeline pipeline(text);
    std::vector<std::uint8_t> frame(static_cast<std::size_t>(shape.samples()));
    for (std::size_t i = 0; i < frame.size(); ++i) frame[i] = static_cast<std::uint8_t>(i * i >> 7);
    const ConstView source{frame.data(), Type::u8, shape};
    const Image model = pipeline(Image(source));
    const std::vector<std::uint8_t> expected = model.to_vector<std::uint8_t>();
    std::vector<std::uint8_t> result(expected.size());

    Stream stream;
    const auto flow = [&](const auto& upload, const auto& pop) {
        for (int i = 0; i < frames; ++i) {
            stream.push(pipeline(upload()));
            if (stream.size() > 2) pop();
        }
        while (stream.size() > 0) pop();
    };
    const auto ordinary = [&] {
        flow([&] { return stream.upload(source); },
             [&] { stream.pop({result.data(), Type::u8, model.shape()}); });
    };
    // The buffers hold the frame from the run before, as if a capture card had written it.
    const auto pinned = [&] {
        flow([&] { return stream.upload(Type::u8, shape, [](const View&) {}); },
             [&] { stream.pop([](const ConstView&) {}); });
    };
    ordinary();
    if (result != expected) throw Error("the stream's pixels are wrong");

    runtime::Context& context = runtime::Context::of(Device());
    const runtime::Pinned host_in(context, frame.size()), host_out(context, result.size());
    const runtime::Buffer in = context.pool().allocate(frame.size()),
                          out = context.pool().allocate(result.size());
    const runtime::SideQueue up(context), down(context);
    const auto transfers = [&] {
        using runtime::cl;
        for (int i = 0; i < frames; ++i) {
            runtime::check(cl().EnqueueWriteBuffer(up.handle(), in.handle(), CL_FALSE, 0, frame.size(),
                                                   host_in.data(), 0, nullptr, nullptr),
                           "upload");
            runtime::check(cl().EnqueueReadBuffer(down.handle(), out.handle(), CL_FALSE, 0, result.size(),
                                                  host_out.data(), 0, nullptr, nullptr),
                           "download");
            cl().Flush(up.handle());
            cl().Flush(down.handle());
        }
        cl().Finish(up.handle());
        cl().Finish(down.handle());
    };
    const bench::Comparison fast = bench::compare(pinned, transfers),
                            slow = bench::compare(ordinary, transfers);
    fmt::print(
        "{}\n{:8.0f} fps  the transfers alone\n{:8.0f} fps  pinned, {:.0f}%\n{:8.0f} fps  ordinary memory, "
        "{:.0f}%\n",
        text, frames * 1e6 / fast.theirs_us, frames * 1e6 / fast.ours_us, 100 * fast.ratio,
        frames * 1e6 / slow.ours_us, 100 * slow.ratio);
}

}  // namespace

int main() try {
    fmt::print("3840x2160, on {}\n", Device().info().name);
    time_job("gaussian_blur(5)", {3840, 2160, 3});
    time_job("from_yuv(nv12) | laplacian | to_yuv(nv12)", {3840, 2160 * 3 / 2});
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
