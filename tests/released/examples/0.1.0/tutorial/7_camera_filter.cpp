// Built-in operators and your own fuse into one kernel, which is built once however the frames and the slider
// change. Frames of 320x240 RGB come from standard input and go to standard output:
//   ffmpeg -i /dev/video0 -s 320x240 -pix_fmt rgb24 -f rawvideo - | 7_camera_filter |
//       ffplay -f rawvideo -pixel_format rgb24 -video_size 320x240 -
#include <cloom/cloom.hpp>

#include <iostream>

int main() {
    const auto warm = cloom::Operator::from_file("warm.cl");
    const auto sharpen = cloom::Operator::from_file("sharpen.cl");
    const cloom::Shape shape{.width = 320, .height = 240, .channels = 3};
    std::vector<char> frame(shape.samples());
    const cloom::View view{frame.data(), cloom::Type::u8, shape};
    for (int count = 0; std::cin.read(frame.data(), std::ssize(frame)); ++count) {
        const double slider = count % 64 / 128.0;
        warm(sharpen(cloom::gaussian_blur(cloom::Image(view), 3), 2), slider).read(view);
        std::cout.write(frame.data(), std::ssize(frame));
    }
    std::cerr << "kernels: " << cloom::counters().kernels_launched
              << ", plans: " << cloom::counters().plans_made << '\n';
}
