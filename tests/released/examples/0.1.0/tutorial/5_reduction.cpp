// A Table is a list or an array, read by index. Pointers give several results, and @reduce combines each over
// the image.
#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

#include <iostream>

int main() {
    const auto weighed_pixels = cloom::Operator::from_file("weighed_pixels.cl");
    const cloom::Image gray = cloom::gray(cloom::load("photo.png"));
    const auto results = weighed_pixels.apply({{"src", gray}, {"weights", cloom::List{{0, 1, 10, 100}}}});
    std::cout << results[0].to_vector<std::int64_t>()[0] << ' ' << +results[1].to_vector<std::uint8_t>()[0]
              << '\n';
}
