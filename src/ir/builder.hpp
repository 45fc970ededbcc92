#pragma once

#include "ir/module.hpp"

#include <functional>

namespace cloom::ir {

inline constexpr Hint fully_unrolled{Hint::Kind::unroll_fully};
inline constexpr Hint not_unrolled{Hint::Kind::unroll, 1};

/// The values of a loop's counter, which stop short of `end`. A negative constant `step` counts down.
struct Range {
    Expr first;
    Expr end;
    Expr step = 1;
    Hint hint = {};
};

/// Builds a module in the order in which it reads. A function, a loop or a branch takes its body as a lambda,
/// and whatever that lambda adds goes inside.
class Builder {
public:
    using Body = std::function<void()>;
    using LoopBody = std::function<void(const Expr& counter)>;

    void define(Definition definition) { module_.push_back(std::move(definition)); }
    /// It may be called inside another function's body, and then comes before that function.
    void function(Function head, const Body& body);
    const Module& module() const { return module_; }

    /// Each of these declares a variable, and returns it.
    Expr declare(Declare declaration);
    Expr let(std::string name, const Expr& value);
    Expr let(DataType type, std::string name, const Expr& value);
    Expr var(DataType type, std::string name, const Expr& value = {});
    Expr array(DataType element, std::string name, int length, const Expr& elements = {});

    void store(const Expr& place, const Expr& value) { add({Store{place, value}}); }
    void evaluate(const Expr& call) { add({Evaluate{call}}); }
    void barrier() { add({Barrier{}}); }
    void give(const Expr& value) { add({Return{value}}); }
    void return_if(const Expr& condition);
    void continue_if(const Expr& condition);

    /// The counter has the type of the range's first value.
    void loop(std::string counter, const Range& range, const LoopBody& body);
    /// A loop from 0 that leaves only constant indices, so that arrays can live in registers.
    void unrolled(std::string counter, const Expr& count, const LoopBody& body);
    /// Counts a variable on from where it stands.
    void resume(const Expr& counter, const Expr& end, Hint hint, const Body& body);
    void repeat_while(const Expr& condition, Hint hint, const Body& body);

    /// If the condition is known now, only the side that it picks is built.
    void when(const Expr& condition, const Body& body, const Body& otherwise = {});
    void scope(const Body& body);

private:
    void add(Statement statement) { open_.back().push_back(std::move(statement)); }
    Block block_of(const Body& body);

    Module module_;
    /// The blocks being built, the innermost last.
    std::vector<Block> open_;
};

}  // namespace cloom::ir
