#include "lower/access/texture.hpp"

#include "base/samples.hpp"

namespace cloom::lower {

namespace {

/// How a kernel sees the pixels of an OpenCL image.
struct Texels {
    Texels(const Writer& out, int value)
        : is_scaled(out.graph.values[value].holder == graph::Holder::scaled_texture),
          type(is_scaled || is_float(out.type_of(value)) ? Type::f32
               : lowest_of(out.type_of(value)) < 0       ? Type::i32
                                                         : Type::u32),
          suffix(type == Type::f32   ? "f"
                 : type == Type::i32 ? "i"
                                     : "ui"),
          white(ir::constant(Type::f32, white_of(out.type_of(value)))) {}

    bool is_scaled;
    Type type;
    std::string_view suffix;
    Expr white;
};

}  // namespace

Exprs read_texel(Writer& out, int value, const Expr& x, const Expr& y) {
    const Texels texels(out, value);
    const Expr texel = out.code.let(
        out.value_name(value) + "_texel",
        ir::call({texels.type, 4}, fmt::format("read_image{}", texels.suffix),
                 {out.argument(Binding::Kind::buffer, value),
                  variable(ir::named("sampler_t"), "nearest_texel"), ir::vector_of(Type::i32, {x, y})}));
    return ir::each_of(out.channels_of(value), [&](int c) {
        return cast(out.type_of(value), texels.is_scaled
                                            ? texel.lane(c) * texels.white + ir::constant(Type::f32, 0.5)
                                            : texel.lane(c));
    });
}

void write_texel(Writer& out, int value, const Expr& x, const Expr& y, const Exprs& samples) {
    const Texels texels(out, value);
    const auto lane = [&](int c) { return cast(texels.type, c < out.channels_of(value) ? samples[c] : 0); };
    const Expr texel = vector_of(texels.type, ir::each_of(4, lane));
    out.code.evaluate(ir::call({}, fmt::format("write_image{}", texels.suffix),
                               {out.argument(Binding::Kind::buffer, value), ir::vector_of(Type::i32, {x, y}),
                                texels.is_scaled ? texel * (1 / texels.white) : texel}));
}

}  // namespace cloom::lower
