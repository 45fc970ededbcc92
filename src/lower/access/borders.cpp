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

void BorderRule::fill_tile(const Tile& tile, graph::Reach radius) const {
    ir::Builder& code = out_.code;
    const graph::Reach halo{tile.reach.x + radius.x, tile.reach.y + radius.y};
    const int columns = out_.group.tile_width + 2 * halo.x, rows = out_.group.tile_height + 2 * halo.y;
    const Expr left = out_.x0 - halo.x, top = out_.y0 - halo.y;
    const auto beyond = [](const Expr& k, const Expr& length) { return select(k < 0, k, length + k); };
    const auto fill = [&](const Expr& x, const Expr& y) {
        const Expr from_x = code.let("from_x", source_of(x, out_.width));
        const Expr from_y = code.let("from_y", source_of(y, out_.height));
        code.unrolled("c", tile.channels, [&](const Expr& c) {
            code.store(tile.pixel(x - out_.x0, y - out_.y0)[c],
                       is_constant() ? outside_ : tile.pixel(from_x - out_.x0, from_y - out_.y0)[c]);
        });
    };
    const auto share = [&](const Expr& touches, int count, const ir::Builder::LoopBody& body) {
        if (count == 0) return;
        code.when(touches && out_.y0 < out_.y1, [&] { share_among_items(out_, count, body); });
    };
    share(touches_sides(halo.x), 2 * radius.x * rows, [&](const Expr& n) {
        const Expr x = code.let("x", beyond(n % (2 * radius.x) - radius.x, out_.width));
        const Expr y = code.let("y", top + n / (2 * radius.x));
        code.continue_if(lies_outside(x - left, columns) || lies_outside(y, out_.height));
        fill(x, y);
    });
    share(top < 0 || top + rows > out_.height, 2 * radius.y * columns, [&](const Expr& n) {
        const Expr x = code.let("x", left + n % columns);
        const Expr y = code.let("y", beyond(n / columns - radius.y, out_.height));
        code.continue_if(lies_outside(y - top, rows) ||
                         lies_outside(x + radius.x, out_.width + 2 * radius.x));
        fill(x, y);
    });
}

Expr nearest_inside(const Expr& i, const Expr& length) {
    return ir::call(Type::i32, "border_replicate", {i, length});
}

Expr lies_outside(const Expr& i, const Expr& length) {
    return cast(Type::u32, i) >= length;
}

}  // namespace cloom::lower
