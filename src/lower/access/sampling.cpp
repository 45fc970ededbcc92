#include "lower/access/sampling.hpp"

#include "lower/access/borders.hpp"

#include <algorithm>
#include <set>

namespace cloom::lower {
namespace {

using opdef::Role;

/// Operators may read a sampler's `width` and `height`, and set its `inside`. A built-in that sets
/// `in_pairs` promises to read only the column `pair` and the next.
struct SamplerFields {
    explicit SamplerFields(Type type) : outside(ir::variable(type, "outside")) {}

    Expr width = ir::int_variable("width"), height = ir::int_variable("height"), x = ir::int_variable("x"),
         y = ir::int_variable("y"), channel = ir::int_variable("channel"), image = ir::int_variable("image"),
         inside = ir::int_variable("inside"), in_pairs = ir::int_variable("in_pairs"), pair = pair_column(),
         outside, escapes = variable(ir::pointer_to(Type::i32), "escapes");
};

Expr along_a_row() {
    return ir::int_variable("ALONG_A_ROW");
}

bool reads_pairs(const Writer& out, int stage) {
    const graph::Call& call = out.graph.call(stage);
    return call.op->builtin && call.op->mentions("in_pairs");
}

/// Other borders may take two neighbours apart.
bool loads_pairs(const Writer& out, int stage) {
    const graph::Call& call = out.graph.call(stage);
    const Border border = call.border();
    // A GPU reads neighbours well, unless other images say where, as in a warp.
    const bool pays = out.group.serial || call.op->has(Role::point);
    return reads_pairs(out, stage) && pays && (border == Border::replicate || border == Border::constant);
}

}  // namespace

Sampling::Sampling(Writer& out, Lanes lanes)
    : out_(out),
      lanes_(lanes),
      arguments_(variable(read_only(pointer_to(ir::named("KernelArguments"))), "arguments")),
      packed_(variable(pointee(arguments_->type), "arguments")) {
    const int anchor = out.group.anchor;
    out.graph.for_inputs(anchor, [&](int slot, int) {
        if (out.graph.call(anchor).slot(slot).role == Role::window)
            out.declare(radius(slot)->type, radius(slot)->name, {Binding::Kind::radius, anchor, slot});
    });
    std::ranges::copy_if(out.arguments(), std::back_inserter(held_),
                         [](const Expr& each) { return !each->type.name.ends_with("image2d_t"); });
    out.code.define(ir::Structure{packed_->type.name, held_});
}

Expr Sampling::pack() const {
    return address_of(out_.code.declare({packed_, list(held_), true}));
}

void Sampling::unpack() const {
    for (const Expr& each : held_) {
        if (each->name != out_.width->name && each->name != out_.height->name)
            out_.code.declare({each, arguments_.member(each), true});
    }
}

Expr Sampling::radius(int slot) const {
    return ir::variable({Type::i32, 2}, out_.slot_name(out_.group.anchor, slot) + "_radius");
}

bool Sampling::is_sampled(int stage) const {
    return std::ranges::count(out_.group.sampled, stage) != 0;
}

std::vector<int> Sampling::stages_behind(int value) const {
    std::set<int> needed{out_.graph.values[value].stage};
    std::vector<int> stages;
    for (auto stage = out_.group.stages.rbegin(); stage != out_.group.stages.rend(); ++stage) {
        if (!needed.contains(*stage) || !is_sampled(*stage)) continue;
        stages.insert(stages.begin(), *stage);
        out_.graph.for_inputs(*stage, [&](int slot, int input) {
            if (out_.graph.call(*stage).slot(slot).role != Role::sampler)
                needed.insert(out_.graph.values[input].stage);
        });
    }
    return stages;
}

void Sampling::define_fetch(const std::string& name, int value, Access access) const {
    const Expr x = ir::int_variable("x"), y = ir::int_variable("y");
    const Expr target = variable(ir::pointer_to(out_.type_of(value)), "pixel");
    Exprs parameters{arguments_, x, y, out_.image, out_.width, out_.height, target};
    if (access == Access::paired) parameters.push_back(pair_column());
    if (const Expr texture = out_.sampled_texture(); !texture.empty())
        parameters.insert(parameters.begin(), texture);
    out_.code.function({{}, name, parameters}, [&] {
        unpack();
        Pixel pixel(out_, x, y);
        for (const int stage : stages_behind(value)) {
            pixel.site.reader = [&](int slot, int channel) {
                return reader_fields(pixel.site, stage, slot, channel);
            };
            pixel.compute(stage,
                          access == Access::in_a_run || access == Access::paired ? access : Access::in_a_row);
        }
        const Expr samples = pixel.load(value, access);
        for (int c = 0; c < out_.channels_of(value); ++c) out_.code.store(target[c], samples[c]);
    });
}

Reader Sampling::reader(int stage, int slot) const {
    const SamplerFields f(out_.graph.call(stage).operands[slot].type);
    const std::string name = out_.slot_name(stage, slot);
    const int value = out_.graph.value_at(stage, slot);
    Exprs fields{arguments_, f.width, f.height, f.x, f.y, f.channel, f.image, f.inside, f.outside};
    define_fetch(name + "_fetch", value, lanes_ == Lanes::whole_row ? Access::gathered : Access::scattered);
    if (has_interior()) {
        define_fetch(name + "_fetch_in_a_row", value, Access::in_a_row);
        fields.push_back(f.escapes);
    }
    if (reads_pairs(out_, stage)) fields.insert(fields.end(), {f.in_pairs, f.pair});
    if (loads_pairs(out_, stage)) {
        out_.use_library("neighbours.cl");
        define_fetch(name + "_fetch_paired", value, Access::paired);
    }
    return {fields,
            [this, stage, slot](const Expr& w, const Expr& x, const Expr& y, int lanes) {
                return read(stage, slot, w, x, y, lanes);
            },
            !out_.sampled_texture().empty()};
}

Exprs Sampling::read(int stage, int slot, const Expr& w, const Expr& x, const Expr& y, int lanes) const {
    ir::Builder& code = out_.code;
    const Type type = out_.graph.call(stage).operands[slot].type;
    const SamplerFields f(type);
    const BorderRule border(out_, stage);
    const Expr arguments = w.member(arguments_), width = w.member(f.width), height = w.member(f.height);
    const Expr is_beyond = lies_outside(x, width) | lies_outside(y, height);
    if (out_.graph.call(stage).slot(slot).role == Role::window) {
        const Expr reach = code.let("radius", arguments.member(radius(slot)));
        const auto is_past = [&](const Expr& offset, int axis) {
            return ir::call(Type::u32, "abs", {offset}) > reach.lane(axis);
        };
        if (out_.group.checked)
            report_if(out_, is_past(x, 0) || is_past(y, 1), arguments.member(out_.fault), slot, {x, y});
        code.store(x, w.member(f.x) + within(x, reach.lane(0)));
        code.store(y, w.member(f.y) + within(y, reach.lane(1)));
    } else if (out_.group.checked) {
        report_if(out_, w.member(f.inside) && is_beyond, arguments.member(out_.fault), slot, {x, y});
        code.store(w.member(f.inside), 0);
    }
    const bool has_pairs = loads_pairs(out_, stage) && !out_.group.checked;
    const Expr needs_border = !w.member(f.inside);
    // Reading the nearest pixel and then replacing it takes no branch.
    const Expr is_outside =
        border.is_constant() ? code.let(ir::boolean(), "is_outside", needs_border & is_beyond) : Expr();
    code.when(needs_border, [&] {
        if (has_interior()) {
            const Expr escapes = w.member(f.escapes);
            code.when(escapes, [&] { code.store(escapes[0], escapes[0] | is_beyond); });
        }
        code.store(x, border.is_constant() ? nearest_inside(x, width) : border.source_of(x, width));
        code.store(y, border.is_constant() ? nearest_inside(y, height) : border.source_of(y, height));
        if (has_pairs) code.store(w.member(f.pair), nearest_inside(w.member(f.pair), width - 1));
    });
    const Expr pixel = code.array(type, "pixel", 4, ir::list({0}));
    Exprs passed{arguments, x, y, w.member(f.image), width, height, pixel};
    if (!out_.sampled_texture().empty()) passed.insert(passed.begin(), texture_parameter());
    const auto fetch = [&](const char* function, Exprs all) {
        all.insert(all.begin(), passed.begin(), passed.end());
        code.evaluate(ir::call({}, out_.slot_name(stage, slot) + function, all));
    };
    const auto fetch_alone = [&] {
        code.when(
            has_interior() ? equal(w.member(f.inside), along_a_row()) : ir::truth(false),
            [&] { fetch("_fetch_in_a_row", {}); }, [&] { fetch("_fetch", {}); });
    };
    code.when(
        has_pairs ? w.member(f.in_pairs) : ir::truth(false),
        [&] { fetch("_fetch_paired", {w.member(f.pair)}); }, fetch_alone);
    if (border.is_constant()) {
        code.unrolled("c", 4, [&](const Expr& c) {
            code.store(pixel[c], select(is_outside, w.member(f.outside), pixel[c]));
        });
    }
    return ir::each_of(lanes, [&](int lane) { return pixel[w.member(f.channel) + lane]; });
}

Exprs Sampling::reader_fields(const Site& site, int stage, int slot, int channel, bool interior,
                              const Expr& escapes) const {
    const int value = out_.graph.value_at(stage, slot);
    const bool is_window = out_.graph.call(stage).slot(slot).role == Role::window;
    // A sampled stage runs in a function that has the structure's address already.
    Exprs fields{is_sampled(stage) ? arguments_ : address_of(packed_),
                 is_window ? out_.width : out_.argument(Binding::Kind::width, value),
                 is_window ? out_.height : out_.argument(Binding::Kind::height, value),
                 is_window ? site.x : 0, is_window ? site.y : 0, channel,
                 out_.graph.call(stage).shares_source ? 0 : out_.image,
                 // LLVM does not see that a window's reads are neighbours, since their offsets are clamped.
                 !interior                      ? 0
                 : has_interior() && !is_window ? along_a_row()
                                                : 1,
                 BorderRule(out_, stage).outside()};
    if (has_interior()) fields.push_back(escapes);
    if (reads_pairs(out_, stage)) fields.insert(fields.end(), {0, 0});
    return fields;
}

}  // namespace cloom::lower
