#pragma once

#include "ir/expr.hpp"
#include "opdef/definition.hpp"

#include <map>
#include <variant>

// Statements, and the definitions that make up one program.
namespace cloom::ir {

struct Statement;
using Block = std::vector<Statement>;

struct Declare {
    Expr variable;
    Expr value = {};
    bool is_const = false;
    int alignment = 0;
};

/// Writes to a variable, an element or a member.
struct Store {
    Expr place;
    Expr value;
};

/// A call whose result is not used.
struct Evaluate {
    Expr call;
};

/// What the driver's compiler is asked to do with a loop.
struct Hint {
    enum class Kind { none, unroll_fully, unroll, vectorize };
    Kind kind = Kind::none;
    /// For `vectorize`, 0 leaves the width to the compiler.
    int factor = 0;
};

struct Loop {
    /// Empty for a `while` loop.
    Expr counter;
    /// Empty if the counter is declared before the loop.
    Expr first;
    Expr condition;
    Expr step;
    Hint hint;
    Block body;
};

/// With no condition, it is only a scope for the names in `body`.
struct Branch {
    Expr condition;
    Block body;
    Block otherwise;
};

struct Continue {};

struct Return {
    Expr value = {};
};

/// Waits for the work-group, and for its writes to local memory.
struct Barrier {};

struct Statement {
    std::variant<Declare, Store, Evaluate, Loop, Branch, Continue, Return, Barrier> node;
};

struct Function {
    enum class Kind {
        helper,
        kernel,
        serial_kernel,    ///< each of its work-groups is one work-item
        outlined_kernel,  ///< a serial one whose body is a function of its own, with a parameter `work_item`
    };
    DataType result;
    std::string name;
    Exprs parameters;
    Kind kind = Kind::helper;
    /// If it is not empty, the driver's compiler warns of each call with these words.
    std::string warning = {};
    Block body = {};
};

struct Structure {
    std::string name;
    Exprs fields;
};

struct Alias {
    std::string name;
    DataType type;
};

/// A named `int`. Unlike a macro, it leaves an operator free to use the name for a variable.
struct Enumerator {
    std::string name;
    int value = 0;
};

struct Macro {
    std::string name;
    std::variant<Expr, DataType> meaning;
};

/// Fixed OpenCL C, in which a blank line ends each definition.
struct Library {
    std::string text;
};

/// The text of an operator's file, which cloom does not parse.
struct OperatorSource {
    /// Text that stands for the file's own from `offset` on.
    struct Piece {
        std::string text;
        std::size_t offset = 0;
    };
    std::shared_ptr<const opdef::Definition> op;
    std::string title;
    /// They hold for this text alone.
    std::vector<Macro> macros = {};
    std::vector<Piece> pieces = {};
};

using Definition =
    std::variant<Function, Structure, Alias, Enumerator, Macro, Declare, Library, OperatorSource>;

/// Each definition comes after those that it uses.
using Module = std::vector<Definition>;

}  // namespace cloom::ir
