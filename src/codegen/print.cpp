#include "codegen/print.hpp"

#include "codegen/expressions.hpp"
#include "codegen/link.hpp"
#include "ir/simplify.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cloom::codegen {
namespace {

/// A variable with its type, as in `const global uchar* const lines[3]`.
std::string declarator(const ir::Expr& variable, std::string_view qualifier = "") {
    ir::DataType type = variable->type;
    type.pointers -= static_cast<int>(variable->extents.size());
    std::string text = qualifier.empty() ? fmt::format("{} {}", spelling(type), variable->name)
                       : type.pointers > 0
                           ? fmt::format("{} {} {}", spelling(type), qualifier, variable->name)
                           : fmt::format("{} {} {}", qualifier, spelling(type), variable->name);
    for (const int extent : variable->extents) text += fmt::format("[{}]", extent);
    return text;
}

std::string hint_text(ir::Hint hint) {
    switch (hint.kind) {
        case ir::Hint::Kind::unroll_fully: return "UNROLL ";
        case ir::Hint::Kind::unroll: return fmt::format("_Pragma(\"unroll {}\") ", hint.factor);
        case ir::Hint::Kind::vectorize:
            return hint.factor == 0 ? "IN_VECTORS " : fmt::format("IN_LANES({}) ", hint.factor);
        default: return "";
    }
}

std::string increment(const ir::Expr& place, const ir::Expr& step) {
    const int known = known_value(step).value_or(0);
    if (known == 1 || known == -1) return (known == 1 ? "++" : "--") + spelling(place);
    return fmt::format("{} += {}", spelling(place), spelling(step));
}

/// Only a kernel itself may do so.
bool declares_local_memory(const ir::Statement& statement) {
    const auto* declare = std::get_if<ir::Declare>(&statement.node);
    return declare != nullptr && declare->variable->type.space == ir::Space::local &&
           !declare->variable->extents.empty();
}

/// Prints one definition.
class Printer {
public:
    Unit unit;

    void operator()(const ir::Declare& declare) {
        const ir::Expr& variable = declare.variable;
        if (depth_ == 0) unit.names = {variable->name};
        line(fmt::format(
            "{}{}{};", declarator(variable, declare.is_const ? "const" : ""),
            declare.alignment > 0 ? fmt::format(" __attribute__((aligned({})))", declare.alignment) : "",
            declare.value.empty() ? "" : " = " + initializer(declare.value, variable->type.space)));
    }

    void operator()(const ir::Store& store) {
        const ir::Expr& value = store.value;
        const bool adds = value->kind == ir::Node::Kind::operation &&
                          value->operation == ir::Operation::add && value->operands[0].is_same(store.place) &&
                          value->type.lanes == 1;
        line(adds ? increment(store.place, value->operands[1]) + ";"
                  : fmt::format("{} = {};", spelling(store.place), spelling(value)));
    }

    void operator()(const ir::Evaluate& evaluate) { line(spelling(evaluate.call) + ";"); }
    void operator()(const ir::Continue&) { line("continue;"); }
    void operator()(const ir::Barrier&) { line("barrier(CLK_LOCAL_MEM_FENCE);"); }

    void operator()(const ir::Return& leave) {
        line(leave.value.empty() ? "return;" : fmt::format("return {};", spelling(leave.value)));
    }

    void operator()(const ir::Loop& loop) {
        const std::string hint = hint_text(loop.hint), condition = spelling(loop.condition);
        if (loop.counter.empty()) return nest(fmt::format("{}while ({})", hint, condition), loop.body);
        const std::string start =
            loop.first.empty() ? "" : fmt::format("{} = {}", declarator(loop.counter), spelling(loop.first));
        nest(fmt::format("{}for ({}; {}; {})", hint, start, condition, increment(loop.counter, loop.step)),
             loop.body);
    }

    void operator()(const ir::Branch& branch) {
        if (branch.condition.empty()) return braced("{", branch.body);
        const std::string head = fmt::format("if ({})", spelling(branch.condition));
        if (branch.otherwise.empty()) return nest(head, branch.body);
        line(head + " {");
        indented(branch.body);
        braced("} else {", branch.otherwise);
    }

    void operator()(const ir::Function& function) {
        if (function.kind != ir::Function::Kind::helper) return kernel(function);
        unit.names = {function.name};
        std::vector<std::string> parameters;
        for (const ir::Expr& parameter : function.parameters) parameters.push_back(declarator(parameter));
        const std::string head =
            fmt::format("INLINE {}{} {}({})",
                        function.warning.empty() ? "" : fmt::format("WARNS(\"{}\") ", function.warning),
                        spelling(function.result), function.name, fmt::join(parameters, ", "));
        if (!is_one_line(function.body)) return braced(head + " {", function.body);
        line(fmt::format("{} {{ {} }}", head, only_line(function.body)));
    }

    void operator()(const ir::Structure& structure) {
        unit.names = {structure.name};
        line("typedef struct {");
        for (const ir::Expr& field : structure.fields) line(fmt::format("    {};", declarator(field)));
        line(fmt::format("}} {};", structure.name));
    }

    void operator()(const ir::Alias& alias) {
        unit.names = {alias.name};
        line(fmt::format("typedef {} {};", spelling(alias.type), alias.name));
    }

    void operator()(const ir::Enumerator& enumerator) {
        unit.names = {enumerator.name};
        line(fmt::format("enum {{ {} = {} }};", enumerator.name, enumerator.value));
    }

    void operator()(const ir::Macro& macro) {
        unit.names = {macro.name};
        define(macro);
    }

    void operator()(const ir::OperatorSource& source) {
        std::string& text = unit.source.text;
        line("// " + source.title);
        for (const ir::Macro& macro : source.macros) define(macro);
        for (const ir::OperatorSource::Piece& piece : source.pieces) {
            unit.source.origins.push_back({text.size(), piece.text.size(), source.op, piece.offset});
            text += piece.text;
        }
        // Two, in case the last line ends with a backslash.
        text += "\n\n";
        for (const ir::Macro& macro : source.macros) line("#undef " + macro.name);
        for (const std::string& macro : source.op->macros) line("#undef " + macro);
    }

private:
    void line(std::string_view text) { unit.source.text.append(4 * depth_, ' ').append(text) += '\n'; }

    void define(const ir::Macro& macro) {
        line(fmt::format("#define {} {}", macro.name,
                         std::visit([](const auto& meaning) { return spelling(meaning); }, macro.meaning)));
    }

    void indented(const ir::Block& block) {
        ++depth_;
        for (const ir::Statement& statement : block) std::visit(*this, statement.node);
        --depth_;
    }

    void braced(std::string_view head, const ir::Block& block) {
        line(head);
        indented(block);
        line("}");
    }

    static bool is_one_line(const ir::Block& block) {
        return block.size() == 1 && !std::holds_alternative<ir::Loop>(block[0].node) &&
               !std::holds_alternative<ir::Branch>(block[0].node) &&
               !std::holds_alternative<ir::Declare>(block[0].node);
    }

    static std::string only_line(const ir::Block& block) {
        Printer printer;
        std::visit(printer, block[0].node);
        return std::string(trim(printer.unit.source.text));
    }

    void nest(const std::string& head, const ir::Block& body) {
        if (is_one_line(body)) return line(fmt::format("{} {}", head, only_line(body)));
        braced(head + " {", body);
    }

    void signature(std::string_view start, const ir::Exprs& parameters, std::string_view last = "") {
        line(fmt::format("{}(", start));
        for (const ir::Expr& parameter : parameters) {
            line(fmt::format("    {}{}",
                             declarator(parameter, parameter->type.pointers > 0 ? "restrict" : ""),
                             &parameter == &parameters.back() ? fmt::format("{})", last) : ","));
        }
    }

    void kernel(const ir::Function& function) {
        using Kind = ir::Function::Kind;
        const bool is_outlined = function.kind == Kind::outlined_kernel &&
                                 std::ranges::none_of(function.body, declares_local_memory);
        if (is_outlined) {
            signature(fmt::format("OUTLINED void {}_body", function.name), function.parameters,
                      ",\n    const int* restrict work_item");
            braced("{", function.body);
            line("");
        }
        if (function.kind != Kind::kernel) line("__attribute__((reqd_work_group_size(1, 1, 1)))");
        signature("WIDEST_VECTORS kernel void " + function.name, function.parameters);
        if (!is_outlined) return braced("{", function.body);
        std::string arguments;
        for (const ir::Expr& parameter : function.parameters) arguments += parameter->name + ", ";
        line(fmt::format("{{\n    const int own[] = THIS_WORK_ITEM;\n    {}_body({}own);\n}}", function.name,
                         arguments));
    }

    std::size_t depth_ = 0;
};

struct UnitCollector {
    std::vector<Unit> units;

    void operator()(const ir::Library& library) {
        std::ranges::move(units_of(library.text), std::back_inserter(units));
    }

    template <class Definition>
    void operator()(const Definition& definition) {
        Printer printer;
        printer(definition);
        units.push_back(std::move(printer.unit));
    }
};

}  // namespace

Source print(const ir::Module& module) {
    UnitCollector collector;
    for (const ir::Definition& definition : module) std::visit(collector, definition);
    return link(collector.units);
}

}  // namespace cloom::codegen
