#include "base/fail.hpp"
#include "base/samples.hpp"
#include "onnx/model.hpp"

namespace cloom::nn {

std::string name_of_type(std::int64_t number) {
    constexpr std::array names{"undefined",
                               "f32",
                               "u8",
                               "i8",
                               "u16",
                               "i16",
                               "i32",
                               "i64",
                               "string",
                               "bool",
                               "f16",
                               "f64",
                               "u32",
                               "uint64",
                               "complex64",
                               "complex128",
                               "bfloat16",
                               "float8e4m3fn",
                               "float8e4m3fnuz",
                               "float8e5m2",
                               "float8e5m2fnuz",
                               "uint4",
                               "int4",
                               "float4e2m1",
                               "float8e8m0",
                               "uint2",
                               "int2"};
    return number >= 0 && number < std::ssize(names) ? names.at(static_cast<std::size_t>(number))
                                                     : fmt::format("number {}", number);
}

Type type_with_number(std::int64_t number) {
    const std::string name = name_of_type(number);
    const std::optional<Type> type = type_named(name);
    if (!type) fail("cloom has no tensors of the type {}", name);
    return *type;
}

}  // namespace cloom::nn
