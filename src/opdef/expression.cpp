#include "opdef/expression.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <array>
#include <cmath>

namespace cloom::opdef {
namespace {

/// Numbers, names and signs in one expression. It bounds the nesting and the evaluation stack too.
constexpr std::size_t most_terms = 64;

double combine(char sign, double a, double b) {
    switch (sign) {
        case '+': return a + b;
        case '-': return a - b;
        case '*': return a * b;
        default: return a / b;
    }
}

}  // namespace

class Expression::Parser {
public:
    Parser(std::string_view text, const std::function<int(std::string_view)>& slot_of)
        : text_(text), rest_(text), slot_of_(slot_of) {}

    std::vector<Step> run() {
        sum();
        if (!trim(rest_).empty()) mistake();
        return std::move(steps_);
    }

private:
    [[noreturn]] void mistake() const {
        refuse("cannot read '{}'; it may hold numbers, names, + - * /, ceil(...) and [x, y]", text_);
    }

    bool take(char sign) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(sign)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void sum_until(char sign) {
        sum();
        if (!take(sign)) mistake();
    }

    void chain(char first, char second, void (Parser::*operand)()) {
        (this->*operand)();
        for (char sign = first; take(sign = first) || take(sign = second);) {
            (this->*operand)();
            steps_.push_back({sign});
        }
    }

    void sum() { chain('+', '-', &Parser::product); }
    void product() { chain('*', '/', &Parser::term); }

    void term() {
        if (++terms_ > most_terms) refuse("an expression may have {} terms", most_terms);
        if (take('(')) return sum_until(')');
        if (take('[')) {
            sum_until(',');
            sum_until(']');
            return steps_.push_back({','});
        }
        std::size_t length = 0;
        while (length < rest_.size() && (is_word_part(rest_[length]) || rest_[length] == '.')) ++length;
        const std::string_view word = rest_.substr(0, length);
        rest_.remove_prefix(length);
        if (word == "ceil" && take('(')) {
            sum_until(')');
            steps_.push_back({'c'});
        } else if (!word.empty() && is_word_start(word[0])) {
            steps_.push_back({'$', 0, slot_of_(word)});
        } else if (const auto number = parse_number(word)) {
            steps_.push_back({'#', *number});
        } else {
            mistake();
        }
    }

    std::string_view text_;
    std::string_view rest_;
    const std::function<int(std::string_view)>& slot_of_;
    std::vector<Step> steps_;
    std::size_t terms_ = 0;
};

Expression Expression::parse(std::string_view text, const std::function<int(std::string_view)>& slot_of) {
    Expression expression;
    expression.steps_ = Parser(text, slot_of).run();
    return expression;
}

Pair Expression::evaluate(const std::function<Pair(int)>& value_of) const {
    std::array<Pair, most_terms> stack;
    std::size_t depth = 0;
    for (const Step& step : steps_) {
        if (step.action == '#' || step.action == '$') {
            stack[depth++] = step.action == '#' ? Pair{step.number, step.number} : value_of(step.slot);
        } else if (step.action == 'c') {
            stack[depth - 1] = {std::ceil(stack[depth - 1].x), std::ceil(stack[depth - 1].y)};
        } else {
            const Pair b = stack[--depth];
            Pair& a = stack[depth - 1];
            a = step.action == ',' ? Pair{a.x, b.y}
                                   : Pair{combine(step.action, a.x, b.x), combine(step.action, a.y, b.y)};
        }
    }
    return {std::floor(stack[0].x), std::floor(stack[0].y)};
}

}  // namespace cloom::opdef
