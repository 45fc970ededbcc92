#include "lower/tiles/ranks.hpp"

#include "base/samples.hpp"

namespace cloom::lower::tile {
namespace {

/// What makes the least sample 0.
int sign_bit_of(Type type) {
    return static_cast<int>(-lowest_of(type));
}

}  // namespace

void split_into_bits(Writer& out, int stage, const Layout& layout, const Phase& phase) {
    const graph::Call& call = out.graph.call(stage);
    const graph::Operand& window = call.operands[call.first_image()];
    const int value = out.graph.value_at(stage, call.first_image());
    const BitPlanes planes(window, phase);
    const Expr words = PlaneAccess::origin_of(layout.workspaces.at(stage), Type::u32);
    share_among_items(out, planes.bands * planes.samples, [&](const Expr& n) {
        const Expr band = out.code.let("band", n / planes.samples), sample = n % planes.samples;
        const Expr first = PlaneAccess(out, layout, phase, value)
                               .pixel(-phase.margin - window.before.x,
                                      band * planes.rows - (phase.reach.y + window.before.y));
        out.code.evaluate(
            ir::call({}, "split_bits",
                     {cast(pointer_to(in_space(ir::Space::local, Type::u8)), first + sample),
                      layout.planes.at(value).pitch,
                      phase.count.y * phase.block.y + window.span.y - 1 - band * planes.rows, planes.bits,
                      sign_bit_of(window.type), words + (band * (planes.bits * planes.samples) + sample),
                      planes.samples}));
    });
}

void compute_ranked(Writer& out, int stage, const Block& block, const Expr& results) {
    ir::Builder& code = out.code;
    const graph::Call& call = out.graph.call(stage);
    const graph::Operand& window = call.operands[call.first_image()];
    const BitPlanes planes(window, block.phase);
    const Expr top = code.let("top", block.row + block.phase.reach.y);
    const Expr words =
        code.let("words", PlaneAccess::origin_of(block.layout.workspaces.at(stage), Type::u32) +
                              (top / planes.rows * (planes.bits * planes.samples) +
                               (block.column + block.phase.margin) * window.channels));
    code.unrolled("c", window.channels, [&](const Expr& c) {
        const Expr medians = code.array(Type::u32, "medians", ranked_rows);
        code.evaluate(ir::call({}, "ranked_medians",
                               {words + c, planes.samples, window.channels, planes.bits, top % planes.rows,
                                window.span.x, window.span.y, medians}));
        code.unrolled("r", ranked_rows, [&](const Expr& r) {
            code.store(results[r * window.channels + c],
                       cast(Type::i32, medians[r]) - sign_bit_of(window.type));
        });
    });
}

}  // namespace cloom::lower::tile
