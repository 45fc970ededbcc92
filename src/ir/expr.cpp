#include "ir/expr.hpp"

#include "base/samples.hpp"
#include "ir/simplify.hpp"
#include "opdef/definition.hpp"

namespace cloom::ir {
namespace {

using Kind = Node::Kind;

/// C computes on nothing narrower than an int.
DataType promoted(const DataType& type) {
    const bool is_narrow = type.is_number() && type.lanes == 1 && size_of(type.number) < 4;
    return is_narrow || type == boolean() ? Type::i32 : type;
}

/// C's usual arithmetic conversions. A pointer or a vector keeps its type beside a number.
DataType common_type(const DataType& left, const DataType& right) {
    DataType a = promoted(left), b = promoted(right);
    if (!a.is_number() || a.lanes > 1) return a;
    if (!b.is_number() || b.lanes > 1) return b;
    for (const Type type : {Type::f64, Type::f32, Type::i64, Type::u32}) {
        if (a.number == type || b.number == type) return type;
    }
    return Type::i32;
}

Expr operate(Operation operation, DataType type, Exprs operands) {
    return simplified({.kind = Kind::operation,
                       .type = std::move(type),
                       .operands = std::move(operands),
                       .operation = operation});
}

Expr arithmetic(Operation operation, const Expr& a, const Expr& b) {
    return operate(operation, common_type(a->type, b->type), {a, b});
}

Expr test(Operation operation, const Expr& a, const Expr& b) {
    return operate(operation, boolean(), {a, b});
}

}  // namespace

DataType::DataType(Type scalar, int lane_count) : number(register_of(scalar)), lanes(lane_count) {
    name.clear();
}

DataType named(std::string name) {
    DataType type;
    type.name = std::move(name);
    return type;
}

DataType boolean() {
    return named("bool");
}

DataType in_space(Space space, DataType type) {
    type.space = space;
    return type;
}

DataType read_only(DataType type) {
    type.is_const = true;
    return type;
}

DataType pointer_to(DataType type) {
    ++type.pointers;
    return type;
}

DataType global_pointer(DataType type) {
    return pointer_to(in_space(Space::global, std::move(type)));
}

DataType pointee(DataType pointer) {
    if (--pointer.pointers > 0) return pointer;
    pointer.space = Space::none;
    pointer.is_const = false;
    return pointer;
}

Expr::Expr(int number) : Expr(Node{.type = Type::i32, .number = static_cast<double>(number)}) {}

Expr::Expr(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Expr Expr::operator[](const Expr& index) const {
    return simplified({Kind::load, pointee(node_->type), {*this, index}});
}

Expr Expr::lane(int index) const {
    if (node_->type.lanes == 1) return *this;
    return member(variable(node_->type.number, std::string(1, std::string_view("xyzw").at(index))));
}

Expr Expr::member(const Expr& field) const {
    return Expr({Kind::member, field->type, {*this}, field->name});
}

Expr constant(Type type, double value) {
    return Expr(Node{.type = type, .number = narrow_to(type, value)});
}

Expr truth(bool value) {
    return Expr(Node{.type = boolean(), .number = value ? 1.0 : 0.0});
}

Expr variable(DataType type, std::string name, std::vector<int> extents) {
    type.pointers += static_cast<int>(extents.size());
    return Expr(Node{.kind = Kind::variable,
                     .type = std::move(type),
                     .name = std::move(name),
                     .extents = std::move(extents)});
}

Expr int_variable(std::string name) {
    return variable(Type::i32, std::move(name));
}

Expr cast(DataType type, const Expr& value) {
    return simplified({Kind::cast, std::move(type), {value}});
}

Expr vector_of(Type type, Exprs lanes) {
    const auto count = static_cast<int>(lanes.size());
    return simplified({Kind::cast, {type, count}, std::move(lanes)});
}

Expr aggregate(DataType type, Exprs fields) {
    return Expr(Node{Kind::aggregate, std::move(type), std::move(fields)});
}

Expr list(Exprs elements) {
    return aggregate({}, std::move(elements));
}

Expr call(DataType result, std::string function, Exprs arguments) {
    return Expr(Node{Kind::call, std::move(result), std::move(arguments), std::move(function)});
}

Expr select(const Expr& condition, const Expr& if_true, const Expr& if_false) {
    return simplified(
        {Kind::select, common_type(if_true->type, if_false->type), {condition, if_true, if_false}});
}

Expr address_of(const Expr& place) {
    return operate(Operation::address_of, pointer_to(place->type), {place});
}

Expr reinterpret(const DataType& type, const Expr& value) {
    if (type == value->type) return value;
    const std::string lanes = type.lanes > 1 ? std::to_string(type.lanes) : "";
    return call(type, "as_" + std::string(opdef::c_name(type.number)) + lanes, {value});
}

Expr min(const Expr& a, const Expr& b) {
    return call(a->type, "min", {a, b});
}

Expr max(const Expr& a, const Expr& b) {
    return call(a->type, "max", {a, b});
}

Expr clamp(const Expr& value, const Expr& low, const Expr& high) {
    return call(value->type, "clamp", {value, low, high});
}

Expr operator-(const Expr& a) {
    return operate(Operation::negate, promoted(a->type), {a});
}

Expr operator!(const Expr& a) {
    return operate(Operation::logical_not, boolean(), {a});
}

Expr operator<<(const Expr& a, const Expr& b) {
    return operate(Operation::shift_left, promoted(a->type), {a, b});
}

Expr operator>>(const Expr& a, const Expr& b) {
    return operate(Operation::shift_right, promoted(a->type), {a, b});
}

// clang-format off
Expr operator*(const Expr& a, const Expr& b) { return arithmetic(Operation::multiply, a, b); }
Expr operator/(const Expr& a, const Expr& b) { return arithmetic(Operation::divide, a, b); }
Expr operator%(const Expr& a, const Expr& b) { return arithmetic(Operation::remainder, a, b); }
Expr operator+(const Expr& a, const Expr& b) { return arithmetic(Operation::add, a, b); }
Expr operator-(const Expr& a, const Expr& b) { return arithmetic(Operation::subtract, a, b); }
Expr operator&(const Expr& a, const Expr& b) { return arithmetic(Operation::bit_and, a, b); }
Expr operator|(const Expr& a, const Expr& b) { return arithmetic(Operation::bit_or, a, b); }
Expr operator<(const Expr& a, const Expr& b) { return test(Operation::less, a, b); }
Expr operator<=(const Expr& a, const Expr& b) { return test(Operation::less_equal, a, b); }
Expr operator>(const Expr& a, const Expr& b) { return test(Operation::greater, a, b); }
Expr operator>=(const Expr& a, const Expr& b) { return test(Operation::greater_equal, a, b); }
Expr operator&&(const Expr& a, const Expr& b) { return test(Operation::logical_and, a, b); }
Expr operator||(const Expr& a, const Expr& b) { return test(Operation::logical_or, a, b); }
Expr equal(const Expr& a, const Expr& b) { return test(Operation::equal, a, b); }
Expr not_equal(const Expr& a, const Expr& b) { return test(Operation::not_equal, a, b); }
// clang-format on

}  // namespace cloom::ir
