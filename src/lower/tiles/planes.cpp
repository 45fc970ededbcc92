#include "lower/tiles/planes.hpp"

#include "base/samples.hpp"
#include "base/shape.hpp"
#include "lower/access/memory.hpp"

#include <numeric>

namespace cloom::lower::tile {
namespace {

DataType local_pointer(const DataType& element) {
    return pointer_to(in_space(ir::Space::local, element));
}

Expr local_bytes() {
    return variable(local_pointer(Type::u8), "planes");
}

}  // namespace

void PlaneAccess::declare_memory(Writer& out, const Layout& layout) {
    const Expr vectors = out.code.array(in_space(ir::Space::local, {Type::u32, widest_vector / 4}), "memory",
                                        std::max(layout.bytes / widest_vector, 1));
    out.code.declare({local_bytes(), cast(local_bytes()->type, vectors)});
}

Expr PlaneAccess::origin_of(const Plane& plane, Type type) {
    return cast(local_pointer(type), local_bytes() + plane.origin);
}

PlaneAccess::PlaneAccess(Writer& out, const Layout& layout, const Phase& phase, int value)
    : out_(out),
      plane_(layout.planes.at(value)),
      type_(register_of(out.type_of(value))),
      channels_(out.channels_of(value)),
      block_width_(phase.block.x),
      lanes_(block_width_ == 1
                 ? 0
                 : std::gcd(std::gcd(block_width_, phase.margin) * plane_.pixel_bytes, widest_vector) / 4) {}

Expr PlaneAccess::pixel(const Expr& column, const Expr& row) const {
    return origin_of(plane_, type_) +
           (row * (plane_.pitch / static_cast<int>(size_of(type_))) + column * channels_);
}

Expr PlaneAccess::vectors_at(const Expr& column, const Expr& row, int lanes) const {
    return out_.code.let("line", cast(local_pointer({Type::u32, lanes}), pixel(column, row)));
}

void PlaneAccess::expect_at_once(int samples) {
    // `byte_of` tells NVIDIA's compiler the range of each byte, and a thousand such hints take it seconds.
    constexpr int most_hints = 512;
    drops_hints_ = out_.limits.nvidia_generation > 0 && size_of(type_) == 1 && samples > most_hints;
}

void PlaneAccess::load(const Expr& column, const Expr& row, int before, int count,
                       const Expr& samples) const {
    ir::Builder& code = out_.code;
    if (lanes_ == 0) {
        return code.unrolled("i", count * channels_,
                             [&](const Expr& i) { code.store(samples[i], pixel(column - before, row)[i]); });
    }
    const int vector_bytes = 4 * lanes_, lead = divide_up(before * plane_.pixel_bytes, vector_bytes);
    const int vectors = lead + divide_up((count - before) * plane_.pixel_bytes, vector_bytes);
    const int skipped =
        (lead * vector_bytes - before * plane_.pixel_bytes) / static_cast<int>(size_of(type_));
    code.scope([&] {
        const Expr line = vectors_at(column, row, lanes_);
        const Expr words = code.array(Type::u32, "words", vectors * lanes_);
        code.unrolled("i", vectors, [&](const Expr& i) {
            const Expr loaded = code.let("loaded", line[i - lead]);
            for (int k = 0; k < lanes_; ++k) code.store(words[i * lanes_ + k], loaded.lane(k));
        });
        code.unrolled("i", count * channels_, [&](const Expr& i) {
            const Expr place = i + skipped;
            code.store(samples[i], drops_hints_ ? ir::call(Type::u32, "pick_bytes",
                                                           {words[place / 4], 0, place % 4 + 0x4440})
                                                : sample_of_words(type_, words, place));
        });
    });
}

void PlaneAccess::store(const Expr& column, const Expr& row, const Expr& samples) const {
    ir::Builder& code = out_.code;
    if (lanes_ == 0)
        return code.unrolled("i", channels_,
                             [&](const Expr& i) { code.store(pixel(column, row)[i], samples[i]); });
    code.scope([&] {
        const int count = block_width_ * plane_.pixel_bytes / 4;
        const Expr words = code.array(Type::u32, "words", count);
        code.unrolled("i", count,
                      [&](const Expr& i) { code.store(words[i], word_of_samples(type_, samples, i)); });
        store_words(column, row, block_width_, words);
    });
}

void PlaneAccess::store_words(const Expr& column, const Expr& row, int count, const Expr& words) const {
    ir::Builder& code = out_.code;
    code.scope([&] {
        const Expr line = vectors_at(column, row, lanes_);
        code.unrolled("i", count * plane_.pixel_bytes / 4 / lanes_, [&](const Expr& i) {
            code.store(line[i], vector_of(Type::u32,
                                          ir::each_of(lanes_, [&](int k) { return words[i * lanes_ + k]; })));
        });
    });
}

}  // namespace cloom::lower::tile
