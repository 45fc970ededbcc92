#include <cloom/cloom.hpp>

#include <iostream>

int main() {
    const auto plus = cloom::Operator::from_source("OP float plus(float a, float b) { return a + b; }");
    const cloom::Image a(std::vector<float>{1, 2, 3});
    const cloom::Image b(std::vector<float>{10, 20, 30});
    for (const float sum : plus(a, b).to_vector<float>()) std::cout << sum << '\n';
}
