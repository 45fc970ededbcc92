// A Position tells an operator where it is, and a Sampler reads anywhere.
#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

int main() {
    const auto rings = cloom::Operator::from_file("rings.cl");
    const auto kaleidoscope = cloom::Operator::from_file("kaleidoscope.cl");
    // One kernel: the rings are computed where they are sampled, and never stored.
    cloom::save(kaleidoscope(rings(cloom::List{{96, 64}})), "rings.png");
}
