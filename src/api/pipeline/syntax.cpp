#include "api/pipeline/syntax.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace cloom::pipeline {
namespace {

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    std::vector<Chain> run() {
        std::vector<Chain> chains;
        for (skip(true); at_ < text_.size(); skip(true)) {
            if (take(';')) continue;
            chains.push_back(chain());
            skip(false);
            if (at_ < text_.size() && peek() != '\n' && peek() != ';') expected("'|', ';' or the end");
        }
        if (chains.empty()) refuse("the pipeline is empty; 'in' alone copies the input");
        return chains;
    }

private:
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
            if (several && !take('=')) expected("'=' after the names; steps are joined by '|'");
            first = word("an operator or a name");
        }
        result.terms.push_back(term(std::move(first)));
        while (take('|', true)) result.terms.push_back(term(word("an operator")));
        return result;
    }

    Term term(Name name) {
        Term result{std::move(name), take('('), {}};
        if (result.has_parentheses) items(')', [&] { result.arguments.push_back(argument()); });
        return result;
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
        result.is_word = is_word_start(peek());
        if (result.is_word) {
            result.value = word("a value").text;
        } else if (peek() == '"' || peek() == '\'') {
            result.value = string();
        } else if (peek() == '[') {
            result.value = list(1);
        } else {
            result.value = number();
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

    double number() {
        skip(true);
        const std::size_t start = at_;
        while (is_word_part(peek()) || peek() == '.' || peek() == '+' || peek() == '-') ++at_;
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

    List list(int depth) {
        if (depth > deepest_list)
            refuse_at(text_, at_, fmt::format("lists may be nested {} deep", deepest_list));
        ++at_;
        List result;
        std::int64_t count = 0;
        items(']', [&] {
            skip(true);
            const std::size_t start = at_;
            const List item = peek() == '[' ? list(depth + 1) : List{{number()}};
            if (count++ > 0 && item.dims != result.dims)
                refuse_at(text_, start, "the rows of a list must have one length");
            result.dims = item.dims;
            result.numbers.insert(result.numbers.end(), item.numbers.begin(), item.numbers.end());
        });
        result.dims.insert(result.dims.begin(), count);
        return result;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

}  // namespace

void refuse_at(std::string_view text, std::size_t offset, std::string_view message) {
    const bool has_lines = trim(text).find('\n') != std::string_view::npos;
    refuse("{}{}{}", has_lines ? fmt::format("line {}: ", place_of(text, offset).line) : "", message,
           excerpt(text, offset));
}

std::vector<Chain> parse(std::string_view text) {
    return Parser(text).run();
}

}  // namespace cloom::pipeline
