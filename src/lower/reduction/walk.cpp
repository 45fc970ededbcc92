#include "lower/reduction/walk.hpp"

#include "lower/access/pixel.hpp"

namespace cloom::lower::reduce {
namespace {

/// A GPU's work-item runs the point stages on its whole tile, so that they load and store in words.
void visit_run(Writer& out, const Expr& x1, const Expr& y, const Expr& is_whole, const Visitor& visitor) {
    const int anchor = out.group.anchor;
    PixelRun run(out, out.x0, y, out.group.tile_width);
    for (const int stage : out.group.stages) {
        if (stage != anchor) run.compute(stage);
    }
    run.store();
    std::map<int, Expr> inputs;
    std::vector<int> in_order;
    out.graph.for_inputs(anchor, [&](int slot, int value) {
        if (out.graph.call(anchor).slot(slot).role == opdef::Role::point &&
            inputs.try_emplace(value, run.load(value)).second)
            in_order.push_back(value);
    });
    const auto visit = [&](bool tests_columns) {
        out.code.unrolled("i", out.tile, [&](const Expr& i) {
            const Expr x = out.code.let("x", out.x0 + i);
            if (tests_columns) out.code.continue_if(x >= x1);
            Pixel pixel(out, x, y);
            for (const int value : in_order) pixel.take(value, inputs.at(value) + i * out.channels_of(value));
            pixel.compute(anchor);
            visitor.position(pixel.site, i);
        });
    };
    // A test for each pixel costs more than most reductions do.
    out.code.when(is_whole, [&] { visit(false); }, [&] { visit(true); });
}

void visit_tile(Writer& out, const Expr& x1, const Expr& y, const Visitor& visitor) {
    const auto visit = [&](const Expr& x, const Expr& i) {
        Pixel pixel(out, x, y);
        for (const int stage : out.group.stages) {
            pixel.compute(stage);
            if (stage != out.group.anchor) pixel.store(stage);
        }
        visitor.position(pixel.site, i);
    };
    if (visitor.chunk_end) {
        return out.code.loop("start", {out.x0, x1, chunk_length}, [&](const Expr& start) {
            const Expr count = out.code.let("count", min(x1 - start, chunk_length));
            out.code.loop("i", {0, count, 1, visitor.hint},
                          [&](const Expr& i) { visit(out.code.let("x", start + i), i); });
            visitor.chunk_end(count);
        });
    }
    out.code.loop("x", {out.x0, x1, 1, visitor.hint}, [&](const Expr& x) { visit(x, x - out.x0); });
}

}  // namespace

void walk(Writer& out, const Visitor& visitor) {
    ir::Builder& code = out.code;
    const Expr tiles = code.let("tiles", cast(Type::u32, out.width - 1) / out.tile + 1);
    const auto visit = [&](const Expr& tile, const Expr& first_row, bool is_known_whole = false) {
        code.declare({out.x0, tile % tiles * out.tile, true});
        const Expr x1 = code.let("x1", min(out.x0 + out.tile, out.width));
        const Expr y = code.let(Type::i32, "y", tile / tiles + first_row);
        visitor.tile_start();
        const Expr is_whole =
            is_known_whole || visitor.is_rare ? ir::truth(is_known_whole) : out.x0 + out.tile <= out.width;
        out.group.serial ? visit_tile(out, x1, y, visitor) : visit_run(out, x1, y, is_whole, visitor);
        visitor.tile_end();
    };
    if (out.group.serial) {
        // A CPU foresees only reads that follow each other. The stretches do not depend on the slice.
        constexpr int longest_stretch = 64;
        const Expr length = code.let("length", min((tiles * out.height - 1) / out.items + 1,
                                                   ir::constant(Type::u32, longest_stretch)));
        const Expr end = code.let("end", tiles * out.end_row);
        return code.loop("stretch", {out.item * length, end, out.items * length}, [&](const Expr& stretch) {
            code.loop("tile", {max(stretch, tiles * out.first_row), min(stretch + length, end)},
                      [&](const Expr& tile) { visit(tile, 0); });
        });
    }
    const Expr count = tiles * (out.end_row - out.first_row);
    const Expr first = out.group.banded ? (out.item + out.items - out.slice.lane(2)) % out.items : out.item;
    ir::Range range{cast(Type::u32, first), count, out.items};
    if (visitor.in_stretches) {
        const Expr length = code.let("length", ((count - 1) / out.items + 1) * team_size);
        const Expr start = code.let("start", out.item / team_size * length);
        range = {start + out.item % team_size, min(start + length, count), team_size};
    }
    const Expr next = code.var(Type::u32, "next", range.first), end = code.let("end", range.end);
    // With no branch between the tiles of a turn, their loads wait for memory together.
    constexpr int pixels_per_turn = 16;
    if (const int at_once = pixels_per_turn / out.group.tile_width; at_once > 1 && !visitor.is_rare) {
        const Expr has_a_turn = equal(out.width % out.tile, 0) && next + (at_once - 1) * range.step < end;
        code.repeat_while(has_a_turn, ir::not_unrolled, [&] {
            code.unrolled("k", at_once, [&](const Expr&) {
                visit(next, out.first_row, true);
                code.store(next, next + range.step);
            });
        });
    }
    code.loop("tile", {next, end, range.step}, [&](const Expr& tile) { visit(tile, out.first_row); });
}

bool may_end_in_one(const plan::Group& group, const DeviceLimits& limits) {
    // OpenCL does not promise that one work-group sees what another has written. NVIDIA does, from Volta on.
    constexpr int volta = 7;
    return limits.nvidia_generation >= volta && !group.banded;
}

void in_the_last_group(Writer& out, const Expr& folded, const Expr& arrivals, const ir::Builder::Body& body) {
    const Expr verdict = out.code.array(in_space(ir::Space::local, Type::u32), "verdict", 1);
    out.code.when(folded > 0, [&] {
        out.code.when(ir::call(ir::boolean(), "arrives_last", {arrivals, out.items, verdict}), body);
    });
}

}  // namespace cloom::lower::reduce
