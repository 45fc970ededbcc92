#include <cloom/cloom.hpp>
#include <cloom/io.hpp>

int main() {
    const auto negative = cloom::Operator::from_source(R"(/// @alpha keep
        OP T negative(T v) { return WHITE - v; })");
    cloom::save(negative(cloom::load("photo.png")), "negative.png");
}
