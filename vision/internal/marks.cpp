#include "internal/marks.hpp"

#include <algorithm>

namespace cloom::vision {

Length room_for(Size size, double share) {
    constexpr double least = 4096;
    const double pixels = 1.0 * size.width * size.height;
    return std::max(pixels * share, std::min(pixels, least));
}

Marks::Marks(WholeKernel& node, Array picture, Size size)
    : words(divide_up(size.width, 32), size.height),
      bits(node.blank(Type::u32, words)),
      ends(node.zeros(Type::i32, {size.height, 1})),
      node_(node) {
    node.launch("pack_marks", {words, 32}, picture, size, bits, ends);
}

void Marks::count(bool is_cpu) {
    launch_scan(node_, is_cpu, "count_marks", words.height, ends);
}

Array Marks::list(double share, bool is_cpu) {
    const Array places = node_.list(Type::i32, 2, room_for({32 * words.width, words.height}, share));
    count(is_cpu);
    node_.launch("list_marks", {words, 32}, bits, words, ends, places);
    return places;
}

}  // namespace cloom::vision
