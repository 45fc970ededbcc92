#include "lower/operators/readers.hpp"

#include "lower/access/borders.hpp"
#include "lower/access/memory.hpp"

namespace cloom::lower {
namespace {

/// Operators may read `width`, `height` and `size`.
struct TableFields {
    Expr data = variable(read_only(ir::global_pointer(Type::u8)), "data");
    Expr pitch = ir::int_variable("pitch"), width = ir::int_variable("width"),
         height = ir::int_variable("height"), size = ir::int_variable("size"),
         inside = ir::int_variable("inside");
    /// Without it the structure ends in a gap, and rusticl then loses `data` when it copies one in a loop.
    Expr padding = ir::int_variable("padding");
};

/// Entry `x` of a row in memory. A device with no 64-bit numbers reads them as two words.
Expr stored_entry(const Writer& out, Type type, const Expr& row, const Expr& x) {
    const bool as_words =
        (type == Type::f64 && !out.limits.has_f64) || (type == Type::i64 && !out.limits.has_i64);
    const DataType element = as_words ? DataType(Type::u32, 2) : stored_type(type);
    const Expr entry = load_sample(cast(read_only(global_pointer(element)), row), x);
    return as_words ? ir::call(Type::f32, fmt::format("{}_value", name_of(type)), {entry}) : entry;
}

/// Empty unless the table is compiled in.
Expr define_numbers(Writer& out, const graph::Operand& table, const std::string& name) {
    if (table.constants.empty()) return {};
    const auto count = static_cast<int>(table.constants.size());
    Expr numbers = variable(in_space(ir::Space::constant, table.type), name, {count});
    const auto number = [&](int i) { return ir::constant(table.type, table.constants[i]); };
    out.code.define(ir::Declare{numbers, ir::list(ir::each_of(count, number))});
    return numbers;
}

/// `bilinear(w, x, y)` mixes the four pixels around a place, each of which `at` reads with the border.
void define_bilinear(Writer& out, const Exprs& sampler, const DataType& pixel, Type real) {
    ir::Builder& code = out.code;
    const Expr x = ir::variable(Type::f32, "x"), y = ir::variable(Type::f32, "y");
    const auto with_place = [&](const Expr& across, const Expr& down) {
        Exprs all = sampler;
        all.insert(all.end(), {across, down});
        return all;
    };
    code.function({{real, pixel.lanes}, "bilinear", with_place(x, y)}, [&] {
        const Expr u = code.let("u", ir::call(Type::f32, "finite_coordinate", {x}));
        const Expr v = code.let("v", ir::call(Type::f32, "finite_coordinate", {y}));
        const Expr left = code.let("left", ir::call(Type::i32, "floor_of", {u}));
        const Expr top = code.let("top", ir::call(Type::i32, "floor_of", {v}));
        const Exprs corners = ir::each_of(4, [&](int i) {
            return code.let(fmt::format("corner{}", i),
                            call(pixel, "at", with_place(left + i % 2, top + i / 2)));
        });
        const auto between = [](const Expr& a, const Expr& b, const Expr& share) {
            return a + share * (b - a);
        };
        code.give(vector_of(real, ir::each_of(pixel.lanes, [&](int lane) {
                                const auto corner = [&](int i) { return cast(real, corners[i].lane(lane)); };
                                const Expr upper = code.let(fmt::format("upper{}", lane),
                                                            between(corner(0), corner(1), u - left));
                                return between(upper, between(corner(2), corner(3), u - left), v - top);
                            })));
    });
}

}  // namespace

Expr texture_parameter() {
    return variable(ir::named("read_only image2d_t"), "texture");
}

DataType reader_type(const Writer& out, int stage, int slot, int lanes) {
    return ir::named(fmt::format("{}_{}x", out.slot_name(stage, slot), lanes));
}

void define_reader(Writer& out, int stage, int slot, int lanes, const Reader& reader) {
    const graph::Call& call = out.graph.call(stage);
    const Type type = call.operands[slot].type;
    const Expr w = variable(reader_type(out, stage, slot, lanes), "w");
    const Expr x = ir::int_variable("x"), y = ir::int_variable("y");
    const Exprs source = reader.has_texture ? Exprs{texture_parameter(), w} : Exprs{w};
    Exprs parameters = source;
    parameters.insert(parameters.end(), {x, y});
    out.code.define(ir::Structure{w->type.name, reader.fields});
    out.code.function({{type, lanes}, "at", parameters},
                      [&] { out.code.give(vector_of(type, reader.read(w, x, y, lanes))); });
    if (call.slot(slot).role != opdef::Role::sampler || !call.op->mentions("bilinear")) return;
    const Type real = call.resolve({.kind = opdef::TypeName::Kind::real});
    define_bilinear(out, source, {type, lanes}, type == Type::f64 ? type : real);
}

Expr within(const Expr& offset, const Expr& radius) {
    return ir::call(Type::i32, "within", {offset, radius});
}

void report_if(Writer& out, const Expr& condition, const Expr& fault, int slot, const Exprs& place) {
    const auto axes = static_cast<int>(place.size());
    const auto along = [&](int axis) { return axis < axes ? place[axis] : 0; };
    out.code.when(condition, [&] {
        out.code.evaluate(ir::call({}, "report", {fault, slot, axes, along(0), along(1)}));
    });
}

void define_table(Writer& out, int stage, int slot) {
    const graph::Operand& table = out.graph.call(stage).operands[slot];
    const TableFields t;
    const Expr numbers = define_numbers(out, table, out.slot_name(stage, slot) + "_numbers");
    Reader reader{{t.data, t.pitch, t.width, t.height, t.size, t.inside, t.padding}, {}};
    if (out.group.checked) reader.fields.push_back(out.fault);
    reader.read = [&](const Expr& w, const Expr& x, const Expr& y, int) -> Exprs {
        const Expr width = w.member(t.width), height = w.member(t.height);
        if (out.group.checked)
            report_if(out, lies_outside(x, width) || lies_outside(y, height), w.member(out.fault), slot,
                      {x, y});
        out.code.when(!w.member(t.inside), [&] {
            out.code.store(x, nearest_inside(x, width));
            out.code.store(y, nearest_inside(y, height));
        });
        if (!numbers.empty()) return {numbers[y * width + x]};
        const Expr offset = y * w.member(t.pitch);
        const Expr row = w.member(t.data) + (out.limits.is_cpu ? offset : cast(Type::u32, offset));
        // A CPU can gather words, but not bytes. An index that depends on no sample needs no gather.
        if (table.format.type == Type::u8 && out.limits.is_cpu &&
            out.graph.call(stage).op->has(opdef::Role::point) &&
            out.graph.values[out.graph.value_at(stage, slot)].aligned)
            return {cast(Type::u8, stored_entry(out, Type::u32, row, x >> 2) >> 8 * (x & 3))};
        return {stored_entry(out, table.format.type, row, x)};
    };
    define_reader(out, stage, slot, 1, reader);

    const Expr w = variable(reader_type(out, stage, slot, 1), "w"), i = ir::int_variable("i");
    out.code.function({table.type, "at", {w, i}}, [&] {
        if (out.group.checked)
            report_if(out, lies_outside(i, w.member(t.size)), w.member(out.fault), slot, {i});
        const Expr index = nearest_inside(i, w.member(t.size)), width = w.member(t.width);
        out.code.give(ir::call(
            table.type, "at",
            table.format.shape.height == 1 ? Exprs{w, i, 0} : Exprs{w, index % width, index / width}));
    });
}

Expr table_argument(const Writer& out, int stage, int slot, bool inside) {
    const graph::Operand& table = out.graph.call(stage).operands[slot];
    const Shape& shape = table.format.shape;
    Exprs fields;
    if (table.constants.empty()) {
        const int value = out.graph.value_at(stage, slot);
        const Expr width = out.argument(Binding::Kind::width, value) * shape.channels;
        const Expr height = shape.height == 1 ? 1 : out.argument(Binding::Kind::height, value);
        fields = {table_row(out, value, 0), out.argument(Binding::Kind::pitch, value), width, height,
                  width * height};
    } else {
        const auto size = static_cast<int>(shape.samples()), height = static_cast<int>(shape.height);
        fields = {0, 0, size / height, height, size};
    }
    fields.insert(fields.end(), {inside && !out.group.checked ? 1 : 0, 0});
    if (out.group.checked) fields.push_back(out.fault);
    return aggregate(reader_type(out, stage, slot, 1), fields);
}

}  // namespace cloom::lower
