#include "lower/access/places.hpp"

#include "lower/operators/operators.hpp"

namespace cloom::lower {

Places::Places(Writer& out)
    : out_(out),
      code_(out.code),
      anchor_(out.group.anchor),
      call_(out.graph.call(anchor_)),
      border_(out, anchor_),
      sampling_(out) {
    out.graph.for_inputs(anchor_, [&](int slot, int) { slots_.push_back(slot); });
    define_operators(out_, {[&](int, int slot) { return probing_reader(slot); }, out.group.serial});
    for (const int slot : slots_) sampling_.define_fetch(fetch_name(slot), source(slot), Access::in_a_run);
}

void Places::start() {
    arguments_ = sampling_.pack();
}

/// Its `at` reads nothing, and notes the place.
Reader Places::probing_reader(int slot) const {
    const Expr width = ir::int_variable("width"), height = ir::int_variable("height"),
               place = variable(ir::pointer_to(Type::i32), "place");
    return {{width, height, ir::int_variable("inside"), place},
            [=, this](const Expr& w, const Expr& x, const Expr& y, int lanes) {
                const Expr columns = w.member(width), rows = w.member(height), noted = w.member(place);
                if (border_.is_constant()) {
                    // Two pixels on one side of the image have none of it between them.
                    const Expr is_outside = code_.let(ir::boolean(), "is_outside",
                                                      lies_outside(x, columns) || lies_outside(y, rows));
                    code_.store(noted[0], select(is_outside, outside, slot));
                    code_.store(noted[1], select(is_outside, select(x < 0, 0, 1), x));
                    code_.store(noted[2], select(is_outside, 0, y));
                } else {
                    code_.store(noted[0], slot);
                    code_.store(noted[1], border_.source_of(x, columns));
                    code_.store(noted[2], border_.source_of(y, rows));
                }
                return Exprs(static_cast<std::size_t>(lanes), 0);
            }};
}

Expr Places::probe(const char* name, const Expr& x, const Expr& y) const {
    Expr place = code_.array(Type::i32, name, 3, ir::list({0}));
    code_.scope([&] {
        Pixel pixel(out_, x, y);
        pixel.site.reader = [&](int slot, int) { return Exprs{width_of(slot), height_of(slot), 0, place}; };
        pixel.compute(anchor_);
    });
    return place;
}

Expr Places::lies_after(const Expr& to, const Expr& from, const Expr& columns) {
    return equal(to[0], from[0]) && equal(to[2], from[2]) && equal(to[1], from[1] + columns);
}

void Places::fetch(int slot, const Expr& x, const Expr& y, const Expr& samples) const {
    code_.evaluate(ir::call({}, fetch_name(slot),
                            {arguments_, x, y, out_.image, width_of(slot), height_of(slot), samples}));
}

Expr Places::pixel_at(const Expr& place) const {
    const int channels = out_.channels_of(result());
    Expr samples = code_.array(out_.type_of(result()), "found", channels,
                               ir::list(Exprs(static_cast<std::size_t>(channels), border_.outside())));
    for (const int slot : slots_)
        code_.when(equal(place[0], slot), [&] { fetch(slot, place[1], place[2], samples); });
    return samples;
}

void Places::in_source(int slot, const ir::Builder::Body& body) const {
    code_.scope([&] {
        code_.let(out_.width->name, width_of(slot));
        code_.let(out_.height->name, height_of(slot));
        body();
    });
}

}  // namespace cloom::lower
