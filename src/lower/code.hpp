#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>

namespace cloom::emit {

/// Indented source text.
class Code {
public:
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args) {
        text_.append(4 * depth_, ' ');
        fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
        text_ += '\n';
    }

    /// A line that begins a block.
    template <class... Args>
    void open(fmt::format_string<Args...> format, Args&&... args) {
        const std::string head = fmt::format(format, std::forward<Args>(args)...);
        line("{}{}{{", head, head.empty() ? "" : " ");
        ++depth_;
    }

    void close(std::string_view tail = "") {
        --depth_;
        line("}}{}", tail);
    }

    void blank() { text_ += '\n'; }
    void verbatim(std::string_view text) { text_ += text; }
    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t depth_ = 0;
};

/// `item(0)`, `item(1)`, ... with commas between.
template <class Item>
std::string list_of(int count, const Item& item) {
    std::string text;
    for (int i = 0; i < count; ++i) text.append(i > 0 ? ", " : "").append(item(i));
    return text;
}

/// `base + offset`, as one would write it by hand.
inline std::string plus(std::string_view base, int offset) {
    return offset == 0 ? std::string(base)
                       : fmt::format("{} {} {}", base, offset < 0 ? '-' : '+', std::abs(offset));
}

}  // namespace cloom::emit
