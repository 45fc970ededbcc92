#include "ir/builder.hpp"

#include "ir/simplify.hpp"

#include <algorithm>

namespace cloom::ir {

Block Builder::block_of(const Body& body) {
    open_.emplace_back();
    if (body) body();
    Block block = std::move(open_.back());
    open_.pop_back();
    return block;
}

void Builder::function(Function head, const Body& body) {
    head.body = block_of(body);
    define(std::move(head));
}

Expr Builder::declare(Declare declaration) {
    Expr declared = declaration.variable;
    add({std::move(declaration)});
    return declared;
}

Expr Builder::let(std::string name, const Expr& value) {
    return let(value->type, std::move(name), value);
}

Expr Builder::let(DataType type, std::string name, const Expr& value) {
    return declare({variable(std::move(type), std::move(name)), value, true});
}

Expr Builder::var(DataType type, std::string name, const Expr& value) {
    return declare({variable(std::move(type), std::move(name)), value});
}

Expr Builder::array(DataType element, std::string name, int length, const Expr& elements) {
    return declare({variable(std::move(element), std::move(name), {length}), elements});
}

void Builder::return_if(const Expr& condition) {
    when(condition, [&] { add({Return{}}); });
}

void Builder::continue_if(const Expr& condition) {
    when(condition, [&] { add({Continue{}}); });
}

void Builder::loop(std::string counter, const Range& range, const LoopBody& body) {
    const Expr i = variable(range.first->type, std::move(counter));
    const Expr goes_on = known_value(range.step).value_or(1) < 0 ? i > range.end : i < range.end;
    add({Loop{i, range.first, goes_on, range.step, range.hint, block_of([&] { body(i); })}});
}

void Builder::unrolled(std::string counter, const Expr& count, const LoopBody& body) {
    if (known_value(count) == 0) return;
    if (known_value(count) == 1) return scope([&] { body(0); });
    loop(std::move(counter), {0, count, 1, fully_unrolled}, body);
}

void Builder::resume(const Expr& counter, const Expr& end, Hint hint, const Body& body) {
    add({Loop{counter, {}, counter < end, 1, hint, block_of(body)}});
}

void Builder::repeat_while(const Expr& condition, Hint hint, const Body& body) {
    add({Loop{{}, {}, condition, {}, hint, block_of(body)}});
}

void Builder::when(const Expr& condition, const Body& body, const Body& otherwise) {
    if (const auto known = known_value(condition)) return scope(*known != 0 ? body : otherwise);
    add({Branch{condition, block_of(body), block_of(otherwise)}});
}

void Builder::scope(const Body& body) {
    Block block = block_of(body);
    const auto declares = [](const Statement& each) { return std::holds_alternative<Declare>(each.node); };
    if (std::ranges::any_of(block, declares)) return add({Branch{{}, std::move(block), {}}});
    for (Statement& statement : block) add(std::move(statement));
}

}  // namespace cloom::ir
