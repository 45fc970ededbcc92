#include "lower/access/pixel.hpp"

#include "lower/access/memory.hpp"

namespace cloom::lower {

Pixel::Pixel(Writer& out, const Expr& x, const Expr& y)
    : site{.sample = [this](int value, int channel) { return at_hand_.at(value)[channel]; }, .x = x, .y = y},
      out_(out) {}

void Pixel::take(int value, const Expr& samples) {
    at_hand_[value] = out_.code.let(out_.value_name(value), samples);
}

Expr Pixel::load(int value, Access access) {
    if (!at_hand_.contains(value)) {
        const Expr samples = ir::list(load_pixel(out_, value, site.x, site.y, access));
        at_hand_[value] = out_.code.array(ir::read_only(out_.type_of(value)), out_.value_name(value),
                                          out_.channels_of(value), samples);
    }
    return at_hand_.at(value);
}

void Pixel::prepare(int stage, Access access) {
    const graph::Call& call = out_.graph.call(stage);
    out_.graph.for_inputs(stage, [&](int slot, int value) {
        if (call.slot(slot).role == opdef::Role::point) load(value, access);
    });
    out_.graph.for_results(stage, [&](int slot, int value) {
        const graph::Operand& result = call.operands[slot];
        at_hand_[value] = out_.code.array(result.type, out_.value_name(value), result.channels);
    });
}

void Pixel::compute(int stage, Access access) {
    prepare(stage, access);
    call_stage(out_, stage, site);
}

void Pixel::store(int stage) {
    out_.graph.for_results(stage, [&](int slot, int value) {
        if (!out_.is_output(value)) return;
        const int channels = out_.graph.call(stage).operands[slot].channels;
        store_pixel(out_, value, site.x, site.y,
                    ir::each_of(channels, [&](int c) { return site.sample(value, c); }));
    });
}

}  // namespace cloom::lower
