#include "opdef/outline.hpp"

#include <algorithm>
#include <set>

namespace cloom::opdef {
namespace {

struct Token {
    enum class Kind { code, directive, documentation };
    std::string_view text;
    Kind kind = Kind::code;
    bool is_word() const { return is_word_start(text[0]); }
};

std::size_t end_of_quote(std::string_view text, std::size_t start) {
    std::size_t i = start + 1;
    while (i < text.size() && text[i] != text[start] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
    return std::min(i + 1, text.size());
}

std::vector<Token> tokenize(const SourceFile& file) {
    const std::string_view text = file.text;
    std::vector<Token> tokens;
    bool in_directive = false;
    for (std::size_t i = 0, end = 0; i < text.size(); i = end) {
        const std::string_view rest = text.substr(i);
        end = i + 1;
        if (rest[0] == '\n') {
            in_directive = false;
        } else if (rest.starts_with("\\\n")) {
            ++end;
        } else if (rest.starts_with("//")) {
            end = std::min(text.find('\n', i), text.size());
            if (rest.starts_with("///") && !rest.starts_with("////")) {
                tokens.push_back({text.substr(i, end - i), Token::Kind::documentation});
            }
        } else if (rest.starts_with("/*")) {
            end = text.find("*/", i + 2);
            if (end == std::string_view::npos) file.refuse(rest, "this comment is never closed");
            end += 2;
        } else if (!is_blank(rest[0])) {
            if (rest[0] == '"' || rest[0] == '\'') end = end_of_quote(text, i);
            while (is_word_part(rest[0]) && end < text.size() && is_word_part(text[end])) ++end;
            in_directive = in_directive || rest[0] == '#';
            tokens.push_back(
                {text.substr(i, end - i), in_directive ? Token::Kind::directive : Token::Kind::code});
        }
    }
    return tokens;
}

void check_qualifier(const SourceFile& file, const std::vector<Token>& tokens, std::size_t i) {
    const std::string_view text = tokens[i].text;
    if (text == "unsigned" || text == "signed") file.refuse(text, "write uchar, ushort, uint or int here");
    const bool is_space = text == "global" || text == "__global" || text == "local" || text == "__local";
    if (is_space && i + 1 < tokens.size() && tokens[i + 1].is_word())
        file.refuse(text, "an operator takes no {} pointer; take a sample, a Window or a Table", text);
}

/// Reads the signature that follows `OP`. Of `const std::optional<int>& n` it keeps `int` and `n`.
Function read_signature(const SourceFile& file, const std::vector<Token>& tokens, std::size_t op) {
    Function function;
    Declaration next;
    bool in_arguments = false;
    for (std::size_t i = op + 1; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        if (tokens[i].kind == Token::Kind::documentation || text == "const") continue;
        check_qualifier(file, tokens, i);
        if (tokens[i].is_word()) {
            next = {next.name, text, next.pointer};
        } else if (text == "*") {
            next.pointer = true;
        } else if (text == (in_arguments ? "," : "(") || (in_arguments && text == ")")) {
            if (text == ")" && function.arguments.empty() && (next.name.empty() || next.name == "void"))
                return function;
            if (next.type.empty()) file.refuse(text, "expected a type and a name before this");
            (in_arguments ? function.arguments.emplace_back() : function.head) = next;
            if (text == ")") return function;
            in_arguments = true;
            next = {};
        } else if (std::string_view("&<>:").find(text) == std::string_view::npos) {
            file.refuse(text, "did not expect '{}' in the operator's signature", text);
        }
    }
    file.refuse(tokens[op].text, "the signature is never closed");
}

/// Walks the file's top level, where the operator and its helpers are declared.
class Outliner {
public:
    explicit Outliner(const SourceFile& file) : file_(file), tokens_(tokenize(file)) {}

    Outline run() {
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            switch (tokens_[i].kind) {
                case Token::Kind::documentation: documentation(tokens_[i].text.substr(3)); break;
                case Token::Kind::directive: directive(i); break;
                case Token::Kind::code:
                    check_depth(i);
                    code(i);
                    break;
            }
        }
        if (outline_.functions.empty()) {
            file_.refuse(file_.text,
                         "found no operator; mark its function with OP, as in 'OP float twice(float v)'");
        }
        if (!open_.empty()) file_.refuse(open_.back(), "this '{}' is never closed", open_.back());
        // One form may call another. A lone function that calls its own name means OpenCL's, such as sqrt.
        if (outline_.functions.size() > 1) declared_.insert(outline_.functions.front().head.name);
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            // A member such as `p.x` is not the file's own `x`, unless the file declares structures too.
            const bool is_member = i > 0 && text_at(i - 1) == "." && !has_structures_;
            if (declared_.contains(tokens_[i].text) && !is_member)
                outline_.own_names.push_back(tokens_[i].text);
            if (tokens_[i].is_word()) outline_.words.push_back(tokens_[i].text);
        }
        return std::move(outline_);
    }

private:
    std::string_view text_at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }

    void documentation(std::string_view line) {
        const bool is_key = trim(line).starts_with('@');
        if (is_key && !outline_.functions.empty())
            file_.refuse(trim(line), "this line belongs above the OP function");
        if (outline_.functions.empty()) outline_.header.push_back(line);
        has_keys_ = has_keys_ || is_key;
    }

    void directive(std::size_t i) {
        if (text_at(i) != "#") return;
        const std::string_view word = text_at(i + 1);
        if (word == "define" && i + 2 < tokens_.size()) outline_.macros.push_back(text_at(i + 2));
        if (word == "include" || word == "line") outline_.other_files.push_back(word);
        if (word.starts_with("if")) ++conditions_;
        if (word == "endif") --conditions_;
        if (conditions_ == 0 && text_at(i + 3) == "EXTENSION" && text_at(i + 6) == "enable")
            outline_.extensions.push_back(text_at(i + 4));
    }

    /// Compilers recurse into an expression, and crash when their stack is full. A prefix takes far more of
    /// it than a sign between two terms.
    void check_depth(std::size_t i) {
        constexpr int most_signs = 16384, most_prefixes = 1024;
        const std::string_view text = tokens_[i].text, before = i > 0 ? tokens_[i - 1].text : ";";
        if (text == ";" || text == "{" || (text == "," && !open_.empty() && open_.back() == "{"))
            signs_ = prefixes_ = 0;
        const bool is_sign =
            text.size() == 1 && std::string_view("+-*/%&|^<>=?,~!").find(text) != std::string_view::npos;
        const bool follows_term = is_word_part(before[0]) || before == ")" || before == "]";
        if (text == "(" ? before == ")" : is_sign && (!follows_term || text == "~" || text == "!"))
            ++prefixes_;
        else if (is_sign)
            prefixes_ = 0;
        if (is_sign && ++signs_ > most_signs)
            file_.refuse(text, "a statement may have {} signs, such as + and *; split this one", most_signs);
        if (prefixes_ > most_prefixes)
            file_.refuse(text, "a term may have {} signs or casts before it", most_prefixes);
    }

    /// A work-item computes many pixels of several operators, so its ids mean nothing to any one of them.
    void check_pure(std::size_t i) const {
        const std::string_view text = tokens_[i].text;
        if ((text == "kernel" || text == "__kernel") && text_at(i + 1) == "void")
            file_.refuse(text,
                         "this is a whole kernel; run it with Kernel from C++ or Python, or keep its "
                         "arithmetic alone, as in 'OP float twice(float v)'");
        const bool is_ids =
            text.starts_with("get_global_") || text.starts_with("get_local_") || text == "get_group_id";
        if ((is_ids || text == "barrier") && text_at(i + 1) == "(")
            file_.refuse(text, "an operator cannot call {}; for its place, take an argument of type Position",
                         text);
    }

    void code(std::size_t i) {
        const std::string_view text = tokens_[i].text;
        check_pure(i);
        // A composite's helpers lie in a namespace, and their comments are not the operator's.
        if (!open_.empty() && outline_.functions.empty() && !has_keys_) outline_.header.clear();
        outline_.code.push_back(text);
        has_structures_ = has_structures_ || text == "struct" || text == "union";
        if (text == "OP") {
            outline_.functions.push_back(read_signature(file_, tokens_, i));
            outline_.functions.back().start = outline_.code.size() - 1;
        } else if (text == "(" || text == "{" || text == "[") {
            open_.push_back(text);
        } else if (text == ")" || text == "}" || text == "]") {
            if (open_.empty()) file_.refuse(text, "this '{}' closes nothing", text);
            open_.pop_back();
            if (open_.empty()) in_enum_ = false;
        } else if (open_.empty()) {
            top_level(i);
        } else if (in_enum_ && open_.size() == 1 && tokens_[i].is_word()) {
            if (text_at(i - 1) == "{" || text_at(i - 1) == ",") declared_.insert(text);
        }
    }

    void top_level(std::size_t i) {
        const std::string_view text = tokens_[i].text;
        if (text == "=") in_initializer_ = true;
        if (text == ";" || text == ",") in_initializer_ = in_enum_ = false;
        if (text == "enum") in_enum_ = true;
        if (!tokens_[i].is_word() || in_initializer_) return;
        const bool is_operator =
            !outline_.functions.empty() && outline_.functions.back().head.name.data() == text.data();
        const bool is_keyword =
            text.starts_with("__") || text == "struct" || text == "union" || text == "enum";
        const bool is_macro = std::ranges::find(outline_.macros, text) != outline_.macros.end();
        if (is_operator || is_keyword || is_macro) return;
        if (text_at(i + 1).find_first_of("(=[;,{") != 0) return;
        declared_.insert(text);
        // A comment with no key above a helper describes the helper, not the operator.
        if (outline_.functions.empty() && !has_keys_) outline_.header.clear();
    }

    const SourceFile& file_;
    std::vector<Token> tokens_;
    Outline outline_;
    std::set<std::string_view> declared_;
    std::vector<std::string_view> open_;
    bool in_initializer_ = false;
    bool in_enum_ = false;
    bool has_keys_ = false;
    bool has_structures_ = false;
    int conditions_ = 0;
    int signs_ = 0;
    int prefixes_ = 0;
};

}  // namespace

Outline outline_of(const SourceFile& file) {
    return Outliner(file).run();
}

}  // namespace cloom::opdef
