// A kernel that you have already runs as it is. It does not fuse, but its arguments are checked.
#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

int main() {
    const auto transpose = cloom::Kernel::from_file("transpose.cl");
    const cloom::Image gray = cloom::gray(cloom::load("photo.png"));
    const std::int64_t width = gray.shape().width;
    const std::int64_t height = gray.shape().height;
    const cloom::Output turned{cloom::Type::u8, {.width = height, .height = width}};
    cloom::save(transpose.run({gray, turned, width, height}, {.check = true})[0], "transposed.png");
}
