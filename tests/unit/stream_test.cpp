#include "noise.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <thread>

namespace cloom::test {
namespace {

/// Bytes that end where readable memory ends.
class AtThePagesEnd {
public:
    explicit AtThePagesEnd(std::size_t bytes)
        : page_(static_cast<std::size_t>(sysconf(_SC_PAGESIZE))),
          length_((bytes / page_ + 2) * page_),
          pages_(static_cast<std::uint8_t*>(
              mmap(nullptr, length_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
          data(pages_ + length_ - page_ - bytes) {
        mprotect(pages_ + length_ - page_, page_, PROT_NONE);
    }
    ~AtThePagesEnd() { munmap(pages_, length_); }

private:
    std::size_t page_, length_;
    std::uint8_t* pages_;

public:
    std::uint8_t* data;
};

TEST(Camera, StridedPlanesEqualThePackedFrame) {
    const int width = 864, height = 480, stride = 896;
    const Bytes packed = noise(width * height * 3 / 2);
    const AtThePagesEnd y(430048), u(215007), v(215007);
    for (int row = 0; row < height; ++row) std::memcpy(y.data + row * stride, &packed[row * width], width);
    for (int row = 0; row < height / 2; ++row) {
        std::memcpy(u.data + row * stride, &packed[(height + row) * width], width - 1);
        std::memcpy(v.data + row * stride, &packed[(height + row) * width + 1], width - 1);
    }
    const Bytes expected = bytes_of(
        from_yuv(Image(ConstView{packed.data(), Type::u8, {width, height * 3 / 2}}), YuvFormat::nv12));
    for (const bool shares : {false, true}) {
        const auto plane = [&](const AtThePagesEnd& bytes, const Shape& shape) {
            const ConstView view{bytes.data, Type::u8, shape, stride};
            return shares ? Image::share(view, nullptr) : Image(view);
        };
        const Shape chroma{width - 1, height / 2};
        EXPECT_EQ(bytes_of(from_yuv_planes(plane(y, {width, height}), plane(u, chroma), plane(v, chroma), 2)),
                  expected);
    }
}

TEST(Camera, TheSmallestFrameWritesTwelveBytes) {
    const Bytes white{235, 235, 235, 235, 128, 128};
    Bytes output(18, 7), expected(12, 255);
    from_yuv(Image(ConstView{white.data(), Type::u8, {2, 3}}), YuvFormat::nv12)
        .read({output.data(), Type::u8, {2, 2, 3}});
    expected.resize(18, 7);
    EXPECT_EQ(output, expected);
}

TEST(Stream, OneThreadPushesWhileAnotherPops) {
    const Shape shape{37, 23, 3};
    const unsigned frames = 200;
    Stream stream;
    EXPECT_NE(refusal([&] { stream.pop([](const ConstView&) {}); }).find("no result"), std::string::npos);
    std::thread pusher([&] {
        for (unsigned i = 0; i < frames; ++i)
            stream.push(negate(negate(stream.upload({noise(37 * 23 * 3, i).data(), Type::u8, shape}))));
    });
    Bytes result(37 * 23 * 3);
    for (unsigned i = 0; i < frames; ++i) {
        while (stream.size() == 0) std::this_thread::yield();
        stream.pop({result.data(), Type::u8, shape});
        EXPECT_EQ(result, noise(result.size(), i));
    }
    pusher.join();
}

TEST(Stream, HoldsNothingOnceItIsGone) {
    const std::uint64_t before = counters().buffers_in_use;
    {
        Stream stream;
        for (const int width : {5, 900, 5})
            stream.push(stream.upload(Type::u8, {width, 9}, [](const View&) {}));
    }
    EXPECT_EQ(counters().buffers_in_use, before);
}

}  // namespace
}  // namespace cloom::test
