#include "lower/pixel.hpp"

#include "lower/memory.hpp"
#include "lower/texture.hpp"

#include <algorithm>

namespace cloom::emit {
namespace {

std::string sample_index(const Writer& out, int value, int channel) {
    return plus(fmt::format("x * {}", out.channels_of(value)), channel);
}

}  // namespace

PixelWriter::PixelWriter(Writer& out) : out_(out) {
    site.x = "x";
    site.y = "y";
    site.sample = [&out](int value, int channel) {
        return fmt::format("{}[{}]", out.value_name(value), channel);
    };
}

void PixelWriter::take(int value, std::string_view array) {
    at_hand_.insert(value);
    out_.code.line("const {}* {} = {} + i * {};", out_.c_type(value), out_.value_name(value), array,
                   out_.channels_of(value));
}

void PixelWriter::load(int value, bool scattered) {
    if (!at_hand_.insert(value).second) return;
    const std::string name = out_.value_name(value);
    const Type type = out_.type_of(value);
    const int channels = out_.channels_of(value);
    if (out_.graph.values[value].is_texture()) {
        read_texel(out_, value, "x, y");
        return out_.code.line("const {} {}[] = {{{}}};", out_.c_type(value), name,
                              list_of(channels, [&](int c) { return texel_sample(out_, value, c); }));
    }
    if (scattered && size_of(type) == 1 && out_.graph.values[value].aligned && channels > 1 &&
        (out_.limits.is_cpu || channels == 4)) {
        out_.code.line("const uint {}_word = {};", name, load_pixel_word(out_, value));
        out_.code.line("const {} {}[] = {{{}}};", out_.c_type(value), name,
                       list_of(channels, [&](int c) { return fmt::format("{}_word >> {}", name, 8 * c); }));
        return;
    }
    out_.code.line("const global {}* {}_memory = {};", stored_type(type), name,
                   row_pointer(out_, value, "y"));
    out_.code.line("const {} {}[] = {{{}}};", out_.c_type(value), name,
                   list_of(out_.channels_of(value), [&](int c) {
                       return load_sample(type, name + "_memory", sample_index(out_, value, c));
                   }));
}

void PixelWriter::prepare(int stage) {
    const graph::Call& call = out_.graph.call(stage);
    out_.graph.for_inputs(stage, [&](int slot, int value) {
        if (call.slot(slot).role == opdef::Role::point) load(value);
    });
    out_.graph.for_results(stage, [&](int slot, int value) {
        at_hand_.insert(value);
        out_.code.line("{} {}[{}];", opdef::c_name(call.operands[slot].type), out_.value_name(value),
                       call.operands[slot].channels);
    });
}

void PixelWriter::store(int stage) {
    if (out_.graph.call(stage).op->reduces()) return;
    const graph::Call& call = out_.graph.call(stage);
    out_.graph.for_results(stage, [&](int slot, int value) {
        if (std::ranges::count(out_.group.outputs, value) == 0) return;
        if (out_.graph.values[value].is_texture())
            return write_texel(out_, value, "x, y", [&](int c) { return site.sample(value, c); });
        const int channels = call.operands[slot].channels;
        for (int c = 0; c < channels; ++c) {
            const std::string row = call.planar ? plane_row(channels, c, "y") : "y";
            out_.code.line(
                "{}", store_sample(out_.type_of(value), row_pointer(out_, value, row),
                                   sample_index(out_, value, call.planar ? 0 : c), site.sample(value, c)));
        }
    });
}

void PixelWriter::compute(int stage) {
    prepare(stage);
    write_call(out_, stage, site);
    store(stage);
}

}  // namespace cloom::emit
