#include "api/operators/user_operators.hpp"
#include "primitives.hpp"

namespace cloom::composite {

/// Applies one expression of OpenCL C to each sample, rounded and saturated.
/// @types T = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @types U = u8 i8 u16 i16 u32 i32 f16 f32 i64 f64
/// @param formula  It may use the widened sample v, its column x, row y and channel c, the image's width and height, and WHITE.
/// @param type default=auto binds=U  The result's type; the input's unless you say.
OP Image expr(const Image& src, std::string_view formula, Type type) {
    const std::string text = normalize_text(formula);
    const SourceFile file{"formula", text};
    if (trim(text).empty()) refuse_argument("formula", "the formula is empty");
    if (const std::size_t at = text.find_first_of(";{}#"); at != std::string::npos)
        file.refuse(file.text.substr(at), "a formula is one expression; for more, write an operator file");
    // A row is one run of samples to an operator that takes no position, which is faster.
    std::string places;
    for (const std::string_view name : {"x", "y", "c", "width", "height"}) {
        if (find_word(text, name) != std::string::npos)
            places += fmt::format("    const int {} = p.{};\n", name, name == "c" ? "channel" : name);
    }
    const std::string head = fmt::format(
        "/// @types T = {}\nOP {} expr(T sample{}) {{\n    const Wide v = sample;\n{}    return narrow(",
        name_of(src.type()), name_of(type), places.empty() ? "" : ", Position p", places);
    return exec::operator_from(file.name, head + text + "\n    );\n}\n", {head.size(), text.size()})(src);
}

}  // namespace cloom::composite
