// Usage: edges PHOTO OUTPUT
#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const auto soft = cloom::gaussian_blur(cloom::gray(cloom::load(argv[1])), 5);
    cloom::save(cloom::threshold(cloom::sobel_magnitude(soft), 40), argv[2]);  // one kernel
}
