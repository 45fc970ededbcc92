#include "lower/texture.hpp"

#include "base/samples.hpp"

namespace cloom::emit {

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
          white(literal(Type::f32, white_of(out.type_of(value)))) {}

    bool is_scaled;
    Type type;
    std::string_view suffix;
    std::string white;
};

}  // namespace

void read_texel(Writer& out, int value, std::string_view place) {
    const Texels texels(out, value);
    out.code.line("const {0} {1}_texel = read_image{2}({1}_data, nearest_texel, (int2)({3}));",
                  vector_type(texels.type, 4), out.value_name(value), texels.suffix, place);
}

std::string texel_sample(const Writer& out, int value, int channel) {
    const Texels texels(out, value);
    const std::string lane = fmt::format("{}_texel.s{}", out.value_name(value), channel);
    return fmt::format("({})({})", out.c_type(value),
                       texels.is_scaled ? fmt::format("{} * {} + 0.5f", lane, texels.white) : lane);
}

void write_texel(Writer& out, int value, std::string_view place,
                 const std::function<std::string(int)>& sample) {
    const Texels texels(out, value);
    const auto lane = [&](int c) {
        return fmt::format("({}){}", opdef::c_name(texels.type),
                           c < out.channels_of(value) ? sample(c) : "0");
    };
    out.code.line("write_image{}({}_data, (int2)({}), ({})({}){});", texels.suffix, out.value_name(value),
                  place, vector_type(texels.type, 4), list_of(4, lane),
                  texels.is_scaled ? fmt::format(" * (1 / {})", texels.white) : "");
}

}  // namespace cloom::emit
