// A Window shows the samples around the one being computed. The header gives its radius, and cloom does the
// borders. Parameters are kernel arguments, so a new amount causes no build.
#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

int main() {
    const auto sharpen = cloom::Operator::from_file("sharpen.cl");
    const cloom::Image sharp = sharpen(cloom::load("photo.png"), 2, cloom::Argument{"border", "replicate"});
    // While you write an operator, let cloom check that it keeps to its radius.
    cloom::evaluate({sharp}, {.check = true});
    cloom::save(sharp, "sharp.png");
}
