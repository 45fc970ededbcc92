#include "api/pipeline/syntax.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace cloom::pipeline {
namespace {

class Parser {
public:
    Parser(std::string_view text, bool has_loops) : text_(text), has_loops_(has_loops) {}

    std::vector<Chain> run() {
        std::vector<Chain> chains;
        for (skip(true); at_ < text_.size(); skip(true)) {
            if (take(';')) continue;
            chains.push_back(chain());
            skip(false);
            if (at_ < text_.size() && peek() != '\n' && peek() != ';') expected("'|', ';' or the end");
        }
        if (std::ranges::all_of(chains, [](const Chain& each) { return each.numbers.has_value(); }))
            refuse("the pipeline is empty; 'in' alone copies the input");
        return chains;
    }

private:
    using Kind = Formula::Instruction::Kind;

    char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    void skip(bool lines_too) {
        while (at_ < text_.size()) {
            if (peek() == '#') at_ = std::min(text_.find('\n', at_), text_.size());
            if (!is_blank(peek()) && !(lines_too && peek() == '\n')) return;
            ++at_;
        }
    }

    bool take(char sign, bool past_lines = false) {
        const std::size_t before = at_;
        skip(past_lines);
        const bool found = peek() == sign;
        at_ = found ? at_ + 1 : before;
        return found;
    }

    [[noreturn]] void expected(std::string_view what) const {
        const auto byte = static_cast<unsigned char>(peek());
        std::string found = fmt::format("'{}'", peek());
        if (byte < ' ' || byte > '~')
            found = byte > '~' ? "a character that is not ASCII" : "a control character";
        if (at_ >= text_.size() || peek() == '\n') found = "the end of the line";
        refuse_at(text_, at_, fmt::format("expected {}, but found {}", what, found));
    }

    Name word(std::string_view what) {
        skip(true);
        if (!is_word_start(peek())) expected(what);
        const std::size_t start = at_;
        while (is_word_part(peek())) ++at_;
        return {std::string(text_.substr(start, at_ - start)), start};
    }

    /// A chain goes on in the next line if this one ends with `|`, or that one starts with it.
    Chain chain() {
        Chain result;
        Name first = word("an operator or a name");
        if (const bool several = take(','); several || take('=')) {
            result.targets.push_back(first);
            for (bool more = several; more; more = take(',')) result.targets.push_back(word("a name"));
            result.end = at_;
            if (several && !take('=')) return names_alone(std::move(result));
            if (!several && starts_formula()) {
                sum(result.numbers.emplace());
                return result;
            }
            first = word("an operator or a name");
        }
        result.terms = terms(std::move(first));
        return result;
    }

    Chain names_alone(Chain names) {
        skip(false);
        if (at_ < text_.size() && peek() != '\n' && peek() != ';')
            expected("'=' after the names; steps are joined by '|'");
        return names;
    }

    /// A lone word is left to the compiler, which knows what it names.
    bool starts_formula() {
        skip(true);
        const std::size_t start = at_;
        if (is_word_start(peek())) {
            word("a name");
            skip(false);
        }
        const std::string_view signs = at_ == start ? "0123456789.+-([" : ".+-*/";
        const bool found = signs.find(peek()) != std::string_view::npos;
        at_ = start;
        return found;
    }

    std::vector<Term> terms(Name first) {
        std::vector<Term> all;
        all.push_back(term(std::move(first)));
        while (take('|', true)) all.push_back(term(word("an operator")));
        return all;
    }

    Term term(Name name) {
        Term result{std::move(name), take('('), {}};
        if (!result.has_parentheses) return result;
        enter();
        if (has_loops_ && result.name.text == loop_word) {
            skip(true);
            result.arguments.emplace_back().offset = at_;
            sum(result.arguments.back().formula);
            if (!take(',', true)) expected("',' and a chain, as in iterate(3, erode | dilate)");
            result.body = terms(word("an operator"));
            if (!take(')', true)) expected("'|' or ')'");
        } else {
            items(')', [&] { result.arguments.push_back(argument()); });
        }
        --depth_;
        return result;
    }

    /// After an opening bracket.
    void enter() {
        if (++depth_ > deepest_nesting)
            refuse_at(text_, at_ - 1, fmt::format("brackets may be nested {} deep", deepest_nesting));
    }

    template <class Item>
    void items(char end, const Item& item) {
        while (!take(end, true)) {
            item();
            if (take(',', true)) continue;
            if (take(end, true)) return;
            skip(false);
            expected(fmt::format("',' or '{}'", end));
        }
    }

    WrittenArgument argument() {
        WrittenArgument result;
        skip(true);
        const std::size_t start = at_;
        if (is_word_start(peek())) {
            result.key = word("a name");
            if (!take('=', true)) {
                result.key = {};
                at_ = start;
            }
        }
        skip(true);
        result.offset = at_;
        if (peek() == '"' || peek() == '\'') {
            result.value = string();
            return result;
        }
        sum(result.formula);
        if (const std::string name = result.formula.lone_name(); !name.empty()) {
            result.is_word = true;
            result.value = name;
        }
        return result;
    }

    std::string string() {
        const std::size_t start = at_;
        const char quote = text_[at_++];
        std::string content;
        for (; peek() != quote; ++at_) {
            if (at_ >= text_.size()) refuse_at(text_, start, "this string is never closed");
            // Any other backslash stays, as in a Windows path.
            if (peek() == '\\' && at_ + 1 < text_.size() &&
                (text_[at_ + 1] == quote || text_[at_ + 1] == '\\'))
                ++at_;
            content += peek();
        }
        ++at_;
        return content;
    }

    /// Inside brackets, a formula may go on in the next line.
    template <class Operand>
    void operations(Formula& formula, std::string_view signs, std::array<Kind, 2> kinds,
                    const Operand& operand) {
        operand();
        while (take(signs[0], depth_ > 0) || take(signs[1], depth_ > 0)) {
            const std::size_t sign = at_ - 1;
            operand();
            formula.instructions.push_back({kinds.at(signs.find(text_[sign])), sign});
        }
    }

    void sum(Formula& formula) {
        operations(formula, "+-", {Kind::add, Kind::subtract}, [&] {
            operations(formula, "*/", {Kind::multiply, Kind::divide}, [&] { signed_operand(formula); });
        });
    }

    void signed_operand(Formula& formula) {
        const bool is_negative = take('-', true);
        if (!is_negative) take('+', true);
        skip(true);
        const std::size_t start = at_;
        if (peek() == '[') {
            list(formula);
        } else if (take('(')) {
            enter();
            sum(formula);
            if (!take(')', true)) expected("')'");
            --depth_;
        } else if (is_word_start(peek())) {
            std::string name = word("a name").text;
            const bool is_property = take('.');
            if (is_property) name += '.' + word("width, height or channels").text;
            formula.instructions.push_back({is_property ? Kind::property : Kind::name, start, 0, name});
        } else {
            formula.instructions.push_back({Kind::number, start, number()});
        }
        if (is_negative) formula.instructions.push_back({Kind::negate, start});
    }

    double number() {
        const std::size_t start = at_;
        const auto is_exponents_sign = [&] {
            return (peek() == '+' || peek() == '-') && at_ > start &&
                   (text_[at_ - 1] == 'e' || text_[at_ - 1] == 'E');
        };
        while (is_word_part(peek()) || peek() == '.' || is_exponents_sign()) ++at_;
        if (at_ == start) expected("a value");
        const std::string_view spelling = text_.substr(start, at_ - start);
        const auto value = parse_number(spelling);
        if (!value)
            refuse_at(text_, start,
                      fmt::format("'{}' is not a number{}", spelling,
                                  is_digit(spelling[0]) && spelling.find('x') != std::string_view::npos
                                      ? "; a size is written [width, height]"
                                      : ""));
        return *value;
    }

    void list(Formula& formula) {
        const std::size_t start = at_++;
        if (++list_depth_ > deepest_list)
            refuse_at(text_, start, fmt::format("lists may be nested {} deep", deepest_list));
        enter();
        double count = 0;
        items(']', [&] {
            sum(formula);
            ++count;
        });
        --depth_;
        --list_depth_;
        formula.instructions.push_back({Kind::list, start, count});
    }

    std::string_view text_;
    bool has_loops_;
    std::size_t at_ = 0;
    int depth_ = 0, list_depth_ = 0;
};

}  // namespace

void refuse_at(std::string_view text, std::size_t offset, std::string_view message) {
    const bool has_lines = trim(text).find('\n') != std::string_view::npos;
    refuse("{}{}{}", has_lines ? fmt::format("line {}: ", place_of(text, offset).line) : "", message,
           excerpt(text, offset));
}

std::vector<Chain> parse(std::string_view text, bool has_loops) {
    return Parser(text, has_loops).run();
}

}  // namespace cloom::pipeline
