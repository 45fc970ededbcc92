// The driver has an optimiser, so these rules serve the reader of the source: they remove what a schedule's
// general formula leaves behind in a special case.
#include "ir/simplify.hpp"

#include "base/samples.hpp"

#include <climits>
#include <cstdint>

namespace cloom::ir {
namespace {

/// Empty unless the result is defined and fits an int.
Expr folded(Operation operation, std::int64_t a, std::int64_t b) {
    const auto if_it_fits = [](std::int64_t value) {
        return value > INT_MIN && value <= INT_MAX ? Expr(static_cast<int>(value)) : Expr();
    };
    switch (operation) {
        case Operation::add: return if_it_fits(a + b);
        case Operation::subtract: return if_it_fits(a - b);
        case Operation::multiply: return if_it_fits(a * b);
        case Operation::divide: return b == 0 ? Expr() : if_it_fits(a / b);
        case Operation::remainder: return b == 0 ? Expr() : if_it_fits(a % b);
        case Operation::less: return truth(a < b);
        case Operation::greater: return truth(a > b);
        default: return {};
    }
}

/// An expression as a base and a constant offset from it.
struct Offset {
    Expr base;
    int offset = 0;
};

Offset split_offset(const Expr& expr) {
    const bool is_sum = expr->kind == Node::Kind::operation && expr->operation == Operation::add;
    const auto offset = is_sum ? known_value(expr->operands[1]) : std::nullopt;
    return offset ? Offset{expr->operands[0], *offset} : Offset{expr};
}

/// Constants move to the right end of a sum, where they meet.
Expr plain_sum(const Node& sum) {
    const Expr &a = sum.operands[0], &b = sum.operands[1];
    const auto [left, left_offset] = split_offset(a);
    if (const auto number = known_value(b); number && left_offset != 0 && left->type == sum.type) {
        const Expr offset = folded(Operation::add, left_offset, *number);
        return offset.empty() ? offset : left + offset;
    }
    if (known_value(a) && sum.type == b->type) return b + a;
    const auto [right, right_offset] = split_offset(b);
    return right_offset != 0 && sum.type == Type::i32 ? a + right + right_offset : Expr();
}

/// The operand that a constant beside it leaves as it is, or that decides the result alone.
Expr deciding_operand(const Node& node) {
    const Expr &a = node.operands[0], &b = node.operands[1];
    const std::optional<int> left = known_value(a), right = known_value(b);
    switch (node.operation) {
        case Operation::add:
        case Operation::bit_or: return right == 0 ? a : left == 0 ? b : Expr();
        case Operation::shift_left:
        case Operation::shift_right: return right == 0 ? a : Expr();
        case Operation::multiply: return right == 1 || left == 0 ? a : left == 1 || right == 0 ? b : Expr();
        case Operation::divide: return right == 1 ? a : Expr();
        case Operation::remainder: return right == 1 ? 0 : Expr();
        case Operation::bit_and: return right == -1 ? a : Expr();
        case Operation::logical_and: return left == 0 || right == 1 ? a : left == 1 ? b : Expr();
        case Operation::logical_or: return left == 1 || right == 0 ? a : left == 0 ? b : Expr();
        default: return {};
    }
}

Expr plain_operation(const Node& node) {
    if (node.type.is_number() && is_float(node.type.number)) return {};
    const std::optional<int> left = known_value(node.operands[0]);
    if (node.operands.size() == 1) {
        if (left && node.operation == Operation::logical_not) return truth(*left == 0);
        return left && node.operation == Operation::negate ? folded(Operation::subtract, 0, *left) : Expr();
    }
    const std::optional<int> right = known_value(node.operands[1]);
    if (left && right) {
        if (Expr result = folded(node.operation, *left, *right); !result.empty()) return result;
    }
    if (Expr kept = deciding_operand(node); !kept.empty() && kept->type == node.type) return kept;
    if (left && right) return {};
    if (node.operation == Operation::subtract && right && *right != INT_MIN)
        return node.operands[0] + -*right;
    return node.operation == Operation::add ? plain_sum(node) : Expr();
}

/// Empty if the node is plain already.
Expr plainer(const Node& node) {
    const Expr& first = node.operands.front();
    switch (node.kind) {
        case Node::Kind::operation: return plain_operation(node);
        case Node::Kind::select:
            return known_value(first) ? node.operands[known_value(first) == 0 ? 2 : 1] : Expr();
        case Node::Kind::cast: return node.operands.size() == 1 && first->type == node.type ? first : Expr();
        case Node::Kind::load: {
            const auto [array, offset] = split_offset(first);
            return offset != 0 && !array->extents.empty() ? array[node.operands[1] + offset] : Expr();
        }
        default: return {};
    }
}

}  // namespace

std::optional<int> known_value(const Expr& expr) {
    if (expr->kind != Node::Kind::constant || (expr->type != Type::i32 && expr->type != boolean()))
        return std::nullopt;
    return static_cast<int>(expr->number);
}

Expr simplified(Node node) {
    const Expr plain = plainer(node);
    return plain.empty() ? Expr(std::move(node)) : plain;
}

}  // namespace cloom::ir
