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

Expr PixelRun::declare(int value) {
    return at_hand_[value] = out_.code.array(out_.type_of(value), out_.value_name(value) + "_samples",
                                             width_ * out_.channels_of(value));
}

Expr PixelRun::load(int value) {
    if (at_hand_.contains(value)) return at_hand_.at(value);
    const Run run(out_, value, {x_, width_});
    run.declare();
    start_ == Start::aligned ? run.fetch(y_) : run.fetch_from_any_column(y_);
    run.unpack(declare(value));
    if (!run.words().empty()) words_[value] = run.words();
    return at_hand_.at(value);
}

void PixelRun::compute(int stage) {
    out_.graph.for_inputs(stage, [&](int slot, int value) {
        if (out_.graph.call(stage).slot(slot).role == opdef::Role::point) load(value);
    });
    out_.graph.for_results(stage, [&](int, int value) { declare(value); });
    out_.code.unrolled("i", width_, [&](const Expr& i) {
        const auto sample = [&](int value, int c) {
            return at_hand_.at(value)[i * out_.channels_of(value) + c];
        };
        call_stage(out_, stage, {.sample = sample, .x = x_ + i, .y = y_, .is_inside = false});
    });
}

void PixelRun::pack(int value, const Expr& words) {
    load(value);
    out_.code.unrolled("i", width_ * pixel_bytes(out_.graph.values[value].format) / 4, [&](const Expr& i) {
        out_.code.store(words[i], words_.contains(value)
                                      ? words_.at(value)[i]
                                      : word_of_samples(out_.type_of(value), at_hand_.at(value), i));
    });
}

void PixelRun::store() {
    for (const int value : out_.group.outputs) {
        if (at_hand_.contains(value)) Run(out_, value, {x_, width_}).store(y_, at_hand_.at(value));
    }
}

}  // namespace cloom::lower
