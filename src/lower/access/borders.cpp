#include "lower/access/borders.hpp"

namespace cloom::lower {
namespace {

struct Move {
    Expr from;
    Expr to;
    /// What is moved if `from` names no register.
    Expr fallback;
};

/// Registers cannot be indexed at run time, so this compares against every index.
void move_register(ir::Builder& code, const std::function<Expr(const Expr&)>& at, int count,
                   const Move& move) {
    const Expr moved = code.var(at(0)->type, "moved", move.fallback);
    code.unrolled("i", count, [&](const Expr& i) {
        code.store(moved, select(equal(i, move.from), code.let("held", at(i)), moved));
    });
    code.unrolled("i", count, [&](const Expr& i) {
        code.store(at(i), select(equal(i, move.to), moved, code.let("held", at(i))));
    });
}

}  // namespace

BorderRule::BorderRule(Writer& out, int stage) : out_(out), border_(out.graph.call(stage).border()) {
    const graph::Call& call = out.graph.call(stage);
    function_ = "border_" + call.slot(call.op->border).choices.at(static_cast<std::size_t>(border_));
    if (is_constant()) outside_ = out.parameter(stage, call.op->border + 1);
}

Expr BorderRule::source_of(const Expr& i, const Expr& length) const {
    return ir::call(Type::i32, function_, {i, length});
}

Expr BorderRule::touches_sides(int reach) const {
    return out_.x0 < reach || out_.x0 + out_.tile + reach > out_.width;
}

void BorderRule::fill_columns(const Rows& rows, int radius) const {
    ir::Builder& code = out_.code;
    const int columns = out_.group.tile_width + 2 * rows.reach;
    const Expr left = out_.x0 - rows.reach;
    code.loop("k", {-radius, radius, 1, ir::not_unrolled}, [&](const Expr& k) {
        const Expr x = code.let("x", select(k < 0, k, out_.width + k));
        const Expr to = code.let("to", x - left);
        code.continue_if(to < 0 || to >= columns);
        const Expr inside = code.let("inside", source_of(x, out_.width));
        const Expr from = code.let("from", select(inside < 0, -1, inside - left));
        code.unrolled("r", rows.count, [&](const Expr& r) {
            code.unrolled("c", rows.channels, [&](const Expr& c) {
                const auto at = [&](const Expr& i) {
                    return rows.samples[(r * columns + i) * rows.channels + c];
                };
                move_register(code, at, columns, {from, to, outside_});
            });
        });
    });
}

void BorderRule::fill_line(const Rows& line, int radius) const {
    ir::Builder& code = out_.code;
    const Expr& x0 = out_.x0;
    const auto is_beyond = [&](const Expr& x) {
        return x < x0 - line.reach || x >= x0 + out_.tile + line.reach;
    };
    code.loop("k", {-radius, radius}, [&](const Expr& k) {
        const Expr x = code.let("x", select(k < 0, k, out_.width + k));
        const Expr inside = code.let("inside", source_of(x, out_.width));
        code.continue_if(is_beyond(x));
        code.continue_if(inside >= 0 && is_beyond(inside));
        code.loop("c", {0, line.channels}, [&](const Expr& c) {
            code.store(line.samples[(x - x0) * line.channels + c],
                       select(inside < 0, outside_, line.samples[(inside - x0) * line.channels + c]));
        });
    });
}

void BorderRule::fill_rows(const Expr& registers, int count, int length, const Expr& first,
                           const Expr& spread) const {
    ir::Builder& code = out_.code;
    code.loop("to", {0, count, 1, ir::not_unrolled}, [&](const Expr& to) {
        const Expr row = code.let("row", first + to);
        code.continue_if(row >= 0 && row < out_.height);
        const Expr inside = code.let("inside", source_of(row, out_.height));
        const Expr from = code.let("from", select(inside < 0, -1, inside - first));
        code.unrolled("s", length, [&](const Expr& s) {
            const auto at = [&](const Expr& i) { return registers[i * length + s]; };
            move_register(code, at, count, {from, to, outside_ * spread});
        });
    });
}

Expr nearest_inside(const Expr& i, const Expr& length) {
    return ir::call(Type::i32, "border_replicate", {i, length});
}

Expr lies_outside(const Expr& i, const Expr& length) {
    return cast(Type::u32, i) >= length;
}

}  // namespace cloom::lower
