#include "api/kernel/signature.hpp"

#include "base/samples.hpp"
#include "base/text.hpp"
#include "opdef/definition.hpp"

#include <set>

namespace cloom::kernel {
namespace {

using runtime::cl;

std::string describe_argument(cl_kernel kernel, cl_uint index) {
    const auto ask = [&]<class T>(T, cl_kernel_arg_info what) {
        return runtime::query<T>(cl().GetKernelArgInfo, kernel, index, what);
    };
    std::string type = runtime::query_text(cl().GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const cl_uint space = ask(cl_uint(), CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const bool read_only =
        space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
        (ask(cl_bitfield(), CL_KERNEL_ARG_TYPE_QUALIFIER) & CL_KERNEL_ARG_TYPE_CONST) != 0 ||
        ask(cl_uint(), CL_KERNEL_ARG_ACCESS_QUALIFIER) == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    Parameter::Kind kind =
        space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Parameter::Kind::local : Parameter::Kind::buffer;
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) kind = Parameter::Kind::value;
    if (find_word(type, "image2d_t") != std::string::npos) kind = Parameter::Kind::image;
    std::erase(type, '*');
    return fmt::format(";{},{:d},{},{}", static_cast<int>(kind), read_only,
                       runtime::query_text(cl().GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
                       trim(type));
}

std::optional<Element> element_named(std::string_view spelling) {
    std::string name(trim(spelling));
    if (name.starts_with("unsigned ")) name = "u" + name.substr(name.rfind(' ') + 1);
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto lanes = static_cast<int>(std::min(parse_number(name.substr(digits)).value_or(1), 16.0));
    name.resize(digits);
    if (name == "half") return Element{Type::f16, false, lanes};
    if (name == "ulong") return Element{Type::i64, true, lanes};
    for (const Type type : all_types) {
        if (type != Type::f16 && name == opdef::c_name(type)) return Element{type, false, lanes};
    }
    return std::nullopt;
}

/// What the source's `typedef`s make of a name; empty unless they agree.
std::string meaning_of(const std::string& name, std::string_view source) {
    constexpr std::string_view keyword = "typedef";
    std::set<std::string_view> meanings;
    for (std::size_t at = find_word(source, keyword); at != std::string_view::npos;
         at = find_word(source, keyword, at + 1)) {
        const std::string_view rest = source.substr(at + keyword.size());
        const std::string_view declared = trim(rest.substr(0, rest.find(';')));
        const std::size_t start = find_word(declared, name);
        if (start != std::string_view::npos && start + name.size() == declared.size())
            meanings.insert(trim(declared.substr(0, start)));
    }
    return meanings.size() == 1 ? std::string(*meanings.begin()) : "";
}

}  // namespace

std::string Parameter::declaration() const {
    return fmt::format("{}{}{} {}", kind == Kind::local ? "local " : "", type_name,
                       kind == Kind::buffer || kind == Kind::local ? "*" : "", name);
}

// A line for each kernel: its name, and for each argument ";kind,read_only,name,type".
std::string describe_kernels(cl_program program) {
    std::string text;
    for (const std::string& name :
         split(runtime::query_text(cl().GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';')) {
        const auto kernel = runtime::create("find a kernel", cl().CreateKernel, program, name.c_str());
        text += name;
        const auto count = runtime::query<cl_uint>(cl().GetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
        for (cl_uint i = 0; i < count; ++i) text += describe_argument(kernel.get(), i);
        text += '\n';
    }
    return text;
}

Signatures read_signatures(std::string_view description, std::string_view source) {
    Signatures signatures;
    for (const std::string& line : split(description, '\n')) {
        const std::vector<std::string> parts = split(line, ';');
        std::vector<Parameter>& parameters = signatures[parts.front()];
        for (std::size_t i = 1; i < parts.size(); ++i) {
            const std::vector<std::string> fields = split(parts[i], ',');
            const std::string& type = fields.at(3);
            const auto element = element_named(type);
            parameters.push_back({static_cast<Parameter::Kind>(std::stoi(fields[0])), fields[1] == "1",
                                  fields[2], type,
                                  element ? element : element_named(meaning_of(type, source))});
        }
    }
    return signatures;
}

}  // namespace cloom::kernel
