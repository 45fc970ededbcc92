#include "backend/opencl/programs/builtins.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace cloom::runtime {
namespace {

/// Functions that share their signatures. Blanks part the names, the types and the widths, and a semicolon
/// the signatures. A signature is declared once for each element type and width, with these fields:
///
///   F  the function's name            T  the vector type      S  its element       N  its width; none for 1
///   I  signed integers of T's size    U  unsigned ones        B  what a comparison of two Ts gives
///   A  each address space that can be written
struct Family {
    std::string_view names;
    std::string_view types;
    std::string_view signatures;
    std::string_view widths = "1 2 3 4 8 16";
};

constexpr std::string_view reals = "float double";
constexpr std::string_view integers = "char uchar short ushort int uint long ulong";
constexpr std::string_view numbers = "char uchar short ushort int uint long ulong float double";

/// These have no effect but their result.
constexpr std::array pure_families{
    Family{"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc "
           "exp exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb radians rint round rsqrt sign "
           "sin sinh sinpi sqrt tan tanh tanpi tgamma trunc",
           reals, "{T} {F}({T})"},
    Family{"atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder", reals,
           "{T} {F}({T}, {T})"},
    Family{"native_cos native_exp native_exp10 native_exp2 native_log native_log10 native_log2 native_recip "
           "native_rsqrt native_sin native_sqrt native_tan half_cos half_exp half_exp10 half_exp2 "
           "half_log half_log10 half_log2 half_recip half_rsqrt half_sin half_sqrt half_tan fast_normalize",
           "float", "{T} {F}({T})"},
    Family{"native_divide native_powr half_divide half_powr", "float", "{T} {F}({T}, {T})"},
    Family{"fma mad", reals, "{T} {F}({T}, {T}, {T})"},
    Family{"fmax fmin", reals, "{T} {F}({T}, {T});{T} {F}({T}, {S})"},
    Family{"ilogb", reals, "int{N} {F}({T})"},
    Family{"ldexp", reals, "{T} {F}({T}, int{N});{T} {F}({T}, int)"},
    Family{"pown rootn", reals, "{T} {F}({T}, int{N})"},
    Family{"mix", reals, "{T} {F}({T}, {T}, {T});{T} {F}({T}, {T}, {S})"},
    Family{"step", reals, "{T} {F}({T}, {T});{T} {F}({S}, {T})"},
    Family{"smoothstep", reals, "{T} {F}({T}, {T}, {T});{T} {F}({S}, {S}, {T})"},
    Family{"isfinite isinf isnan isnormal signbit", reals, "{B} {F}({T})"},
    Family{
        "isequal isgreater isgreaterequal isless islessequal islessgreater isnotequal isordered isunordered",
        reals, "{B} {F}({T}, {T})"},
    Family{"nan", reals, "{T} {F}({U})"},
    Family{"fast_distance", "float", "{S} {F}({T}, {T})", "1 2 3 4"},
    Family{"distance", reals, "{S} {F}({T}, {T})", "1 2 3 4"},
    Family{"dot", reals, "{S} {F}({T}, {T})"},
    Family{"length fast_length", reals, "{S} {F}({T})"},
    Family{"normalize", reals, "{T} {F}({T})"},
    Family{"cross", reals, "{T} {F}({T}, {T})", "3 4"},
    Family{"max min", numbers, "{T} {F}({T}, {T});{T} {F}({T}, {S})"},
    Family{"clamp", numbers, "{T} {F}({T}, {T}, {T});{T} {F}({T}, {S}, {S})"},
    Family{"bitselect", numbers, "{T} {F}({T}, {T}, {T})"},
    Family{"select", numbers, "{T} {F}({T}, {T}, {I});{T} {F}({T}, {T}, {U})"},
    Family{"shuffle", numbers, "{T} {F}({S}2, {U});{T} {F}({S}4, {U});{T} {F}({S}8, {U});{T} {F}({S}16, {U})",
           "2 4 8 16"},
    Family{"abs", integers, "{U} {F}({T})"},
    Family{"abs_diff", integers, "{U} {F}({T}, {T})"},
    Family{"clz ctz popcount", integers, "{T} {F}({T})"},
    Family{"add_sat hadd mul_hi rhadd rotate sub_sat", integers, "{T} {F}({T}, {T})"},
    Family{"mad_hi mad_sat", integers, "{T} {F}({T}, {T}, {T})"},
    Family{"mul24", "int uint", "{T} {F}({T}, {T})"},
    Family{"mad24", "int uint", "{T} {F}({T}, {T}, {T})"},
    Family{"upsample", "short", "{I} {F}(char{N}, uchar{N});{U} {F}(uchar{N}, uchar{N})"},
    Family{"upsample", "int", "{I} {F}(short{N}, ushort{N});{U} {F}(ushort{N}, ushort{N})"},
    Family{"upsample", "long", "{I} {F}(int{N}, uint{N});{U} {F}(uint{N}, uint{N})"},
    Family{"all any", "char short int long", "int {F}({T})"},
    Family{"get_global_id get_global_offset get_global_size get_group_id get_local_id get_local_size "
           "get_num_groups",
           "uint", "size_t {F}({T})", "1"},
};

/// These touch memory, and each signature carries its own attributes.
constexpr std::array other_families{
    Family{"vload", numbers,
           "__attribute__((pure)) {T} {F}{N}(size_t, const {A} {S}*);"
           "__attribute__((pure)) {T} {F}{N}(size_t, const constant {S}*)",
           "2 3 4 8 16"},
    Family{"vstore", numbers, "void {F}{N}({T}, size_t, {A} {S}*)", "2 3 4 8 16"},
    Family{"vload_half", "float",
           "__attribute__((pure)) {T} {F}{N}(size_t, const {A} half*);"
           "__attribute__((pure)) {T} {F}{N}(size_t, const constant half*)"},
    Family{"vstore_half", reals,
           "void {F}{N}({T}, size_t, {A} half*);void {F}{N}_rte({T}, size_t, {A} half*)"},
    Family{"fract modf sincos", reals, "{T} {F}({T}, {A} {T}*)"},
    Family{"frexp lgamma_r", reals, "{T} {F}({T}, {A} int{N}*)"},
    Family{"remquo", reals, "{T} {F}({T}, {T}, {A} int{N}*)"},
    Family{"prefetch", numbers, "void {F}(const global {T}*, size_t)"},
    Family{"atomic_dec atomic_inc", "int uint", "{T} {F}(volatile global {T}*);{T} {F}(volatile local {T}*)",
           "1"},
    Family{"atomic_add atomic_and atomic_max atomic_min atomic_or atomic_sub atomic_xor", "int uint",
           "{T} {F}(volatile global {T}*, {T});{T} {F}(volatile local {T}*, {T})", "1"},
    Family{"atomic_xchg", "int uint float",
           "{T} {F}(volatile global {T}*, {T});{T} {F}(volatile local {T}*, {T})", "1"},
    Family{"atomic_cmpxchg", "int uint",
           "{T} {F}(volatile global {T}*, {T}, {T});{T} {F}(volatile local {T}*, {T}, {T})", "1"},
    Family{"barrier", "uint", "__attribute__((convergent)) void {F}({T})", "1"},
    Family{"mem_fence", "uint", "void {F}({T})", "1"},
};

std::string signed_integer_like(std::string_view type) {
    if (type == "float") return "int";
    if (type == "double") return "long";
    return std::string(type.substr(type.starts_with('u') ? 1 : 0));
}

class Declarations {
public:
    explicit Declarations(std::string_view source) {
        for (const std::string_view word : words_in(source)) words_.insert(word);
    }

    void add_mentioned(const Family& family, std::string_view attributes) {
        for (const std::string& name : split(family.names, ' ')) {
            // The width is the end of these names, and a macro may paste it on.
            const bool ends_in_width = name.starts_with("vload") || name.starts_with("vstore");
            if (ends_in_width ? has_word_from(name) : words_.contains(name)) add(name, family, attributes);
        }
    }

    /// A macro may paste the end onto `convert_float`, so that word brings every width.
    void add_conversions() {
        const bool pastes_type = words_.contains("convert_");
        for (const std::string& type : split(numbers, ' ')) {
            const std::string stem = "convert_" + type;
            for (const std::string_view width : {"", "2", "3", "4", "8", "16"}) {
                for (const std::string_view ending : {"", "_sat", "_rte", "_rtn", "_rtp", "_rtz", "_sat_rte",
                                                      "_sat_rtn", "_sat_rtp", "_sat_rtz"}) {
                    const std::string name = fmt::format("{}{}{}", stem, width, ending);
                    const bool may_be_pasted =
                        (pastes_type || words_.contains(stem)) && (ending.empty() || words_.contains(ending));
                    if (!may_be_pasted && !words_.contains(name)) continue;
                    const std::string signature = type + "{N} {F}({T})";
                    add(name, {name, numbers, signature, width.empty() ? "1" : width}, "overloadable, const");
                }
            }
        }
    }

    std::string text() const {
        return fmt::format("{}#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n{}#endif\n",
                           plain_, of_doubles_);
    }

private:
    bool has_word_from(std::string_view start) const {
        const auto next = words_.lower_bound(start);
        return next != words_.end() && next->starts_with(start);
    }

    void add(std::string_view name, const Family& family, std::string_view attributes) {
        for (const std::string& signature : split(family.signatures, ';')) {
            if (signature.find("{A}") == std::string::npos) {
                add_overloads(name, family, signature, attributes, "");
                continue;
            }
            add_line("#ifdef __opencl_c_generic_address_space\n");
            add_overloads(name, family, signature, attributes, "generic");
            add_line("#else\n");
            for (const char* space : {"global", "local", "private"})
                add_overloads(name, family, signature, attributes, space);
            add_line("#endif\n");
        }
    }

    void add_line(std::string_view line) {
        plain_ += line;
        of_doubles_ += line;
    }

    void add_overloads(std::string_view name, const Family& family, std::string_view signature,
                       std::string_view attributes, std::string_view space) {
        const std::string form = fmt::format("__attribute__(({})) {};\n", attributes, signature);
        for (const std::string& type : split(family.types, ' ')) {
            for (std::string width : split(family.widths, ' ')) {
                if (width == "1") width.clear();
                const std::string integer = signed_integer_like(type) + width;
                const std::string line = fmt::format(
                    fmt::runtime(form), fmt::arg("F", name), fmt::arg("T", type + width), fmt::arg("S", type),
                    fmt::arg("N", width), fmt::arg("I", integer), fmt::arg("U", "u" + integer),
                    fmt::arg("B", width.empty() ? "int" : integer), fmt::arg("A", space));
                (line.find("double") == std::string::npos ? plain_ : of_doubles_) += line;
            }
        }
    }

    std::set<std::string_view> words_;
    std::string plain_;
    std::string of_doubles_;
};

}  // namespace

std::string with_declarations(std::string_view source) {
    Declarations declarations(source);
    for (const Family& family : pure_families) declarations.add_mentioned(family, "overloadable, const");
    for (const Family& family : other_families) declarations.add_mentioned(family, "overloadable");
    declarations.add_conversions();
    return fmt::format("{}#line 1\n{}", declarations.text(), source);
}

}  // namespace cloom::runtime
