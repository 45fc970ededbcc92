#pragma once

#include <cloom/types.hpp>

#include <memory>
#include <string>
#include <vector>

// Typed expressions. They are immutable values, written with C++'s own operators: `line[x0 + 1] * 2`.
namespace cloom::ir {

enum class Space { none, global, local, constant };

/// The type of an expression: a number, a vector, a named type such as a structure, or a pointer to one.
struct DataType {
    /// `void`.
    DataType() = default;
    /// Kernels compute on an f16 as a float, so the two are one type here.
    DataType(Type scalar, int lane_count = 1);

    /// Empty for a number or a vector.
    std::string name = "void";
    Type number = Type::i32;
    int lanes = 1;
    int pointers = 0;
    /// These two describe what a pointer points at, or where an array lies.
    Space space = Space::none;
    bool is_const = false;

    bool is_number() const { return name.empty() && pointers == 0; }
    bool operator==(const DataType&) const = default;
};

DataType named(std::string name);
DataType boolean();
DataType in_space(Space space, DataType type);
DataType read_only(DataType type);
DataType pointer_to(DataType type);
DataType global_pointer(DataType type);
DataType pointee(DataType pointer);

enum class Operation {
    negate,
    logical_not,
    address_of,
    multiply,
    divide,
    remainder,
    add,
    subtract,
    shift_left,
    shift_right,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    bit_and,
    bit_or,
    logical_and,
    logical_or,
};

struct Node;

class Expr {
public:
    /// No expression, where one is optional.
    Expr() = default;
    Expr(int number);
    explicit Expr(Node node);

    bool empty() const { return node_ == nullptr; }
    bool is_same(const Expr& other) const { return node_ == other.node_; }
    const Node* operator->() const { return node_.get(); }

    /// An element of an array, or what a pointer points at.
    Expr operator[](const Expr& index) const;
    /// One lane of a vector. A scalar is its own only lane.
    Expr lane(int index) const;
    /// A member of a structure, or of one that this points at. `field` is the variable that declares it.
    Expr member(const Expr& field) const;

private:
    std::shared_ptr<const Node> node_;
};

using Exprs = std::vector<Expr>;

struct Node {
    enum class Kind {
        constant,
        variable,
        operation,  ///< on one operand or two
        select,
        cast,  ///< of several operands, it makes a vector
        member,
        load,
        call,
        aggregate,  ///< a structure's fields; with no type, the list that initializes an array
    };
    Kind kind = Kind::constant;
    DataType type;
    Exprs operands = {};
    /// Of a variable, a member or a function.
    std::string name = {};
    double number = 0;
    Operation operation = Operation::add;
    /// The lengths of a variable that is an array. Its `type` is then a pointer, as in C.
    std::vector<int> extents = {};
};

/// The value, rounded and saturated to the type.
Expr constant(Type type, double value);
Expr truth(bool value);
Expr variable(DataType type, std::string name, std::vector<int> extents = {});
Expr int_variable(std::string name);
Expr cast(DataType type, const Expr& value);
/// A vector of as many lanes as there are values, or a scalar of one.
Expr vector_of(Type type, Exprs lanes);
Expr aggregate(DataType type, Exprs fields);
Expr list(Exprs elements);
Expr call(DataType result, std::string function, Exprs arguments);
Expr select(const Expr& condition, const Expr& if_true, const Expr& if_false);
Expr address_of(const Expr& place);
/// The same bits as another type.
Expr reinterpret(const DataType& type, const Expr& value);
Expr min(const Expr& a, const Expr& b);
Expr max(const Expr& a, const Expr& b);
Expr clamp(const Expr& value, const Expr& low, const Expr& high);

Expr operator-(const Expr& a);
Expr operator!(const Expr& a);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
Expr operator%(const Expr& a, const Expr& b);
Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator<<(const Expr& a, const Expr& b);
Expr operator>>(const Expr& a, const Expr& b);
Expr operator<(const Expr& a, const Expr& b);
Expr operator<=(const Expr& a, const Expr& b);
Expr operator>(const Expr& a, const Expr& b);
Expr operator>=(const Expr& a, const Expr& b);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr operator&&(const Expr& a, const Expr& b);
Expr operator||(const Expr& a, const Expr& b);
/// Named, since C++20 takes `==` to give a bool.
Expr equal(const Expr& a, const Expr& b);
Expr not_equal(const Expr& a, const Expr& b);

/// `item(0)`, `item(1)`, ... up to `count`.
template <class Item>
Exprs each_of(int count, const Item& item) {
    Exprs all;
    for (int i = 0; i < count; ++i) all.push_back(item(i));
    return all;
}

}  // namespace cloom::ir
