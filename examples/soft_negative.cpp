// Usage: soft_negative PHOTO OUTPUT
#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const auto photo = cloom::load(argv[1]);
    cloom::save(cloom::negate(cloom::gaussian_blur(photo, 5)), argv[2]);  // one kernel
}
