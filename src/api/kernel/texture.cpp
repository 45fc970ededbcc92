#include "api/kernel/texture.hpp"

#include "base/fail.hpp"
#include "base/samples.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"

#include <set>

namespace cloom::kernel {
namespace {

/// Whether the kernel takes the samples as floats, with `read_imagef`, or as integers. A signature does not
/// say, and the wrong one reads garbage. So the calls on this name decide, or else all calls in the source.
bool is_read_as_floats(std::string_view source, const Parameter& parameter) {
    std::set<bool> anywhere;
    std::set<bool> by_name;
    for (const char* suffix : {"f", "h", "i", "ui"}) {
        const std::string function =
            fmt::format("{}_image{}", parameter.read_only ? "read" : "write", suffix);
        const bool floats = suffix[0] == 'f' || suffix[0] == 'h';
        for (std::size_t at = find_word(source, function); at != std::string_view::npos;
             at = find_word(source, function, at + 1)) {
            anywhere.insert(floats);
            if (find_word(trim(source.substr(source.find('(', at) + 1)), parameter.name) == 0)
                by_name.insert(floats);
        }
    }
    const std::set<bool>& found = by_name.empty() ? anywhere : by_name;
    if (found.size() > 1)
        refuse("cannot tell whether '{}' is used as floats or as integers, since the source does both",
               parameter.declaration());
    return !found.contains(false);
}

cl_channel_type channel_type(const Parameter& parameter, Type type, bool floats) {
    static const std::map<std::pair<Type, bool>, cl_channel_type> known{
        {{Type::u8, true}, CL_UNORM_INT8},       {{Type::u8, false}, CL_UNSIGNED_INT8},
        {{Type::i8, true}, CL_SNORM_INT8},       {{Type::i8, false}, CL_SIGNED_INT8},
        {{Type::u16, true}, CL_UNORM_INT16},     {{Type::u16, false}, CL_UNSIGNED_INT16},
        {{Type::i16, true}, CL_SNORM_INT16},     {{Type::i16, false}, CL_SIGNED_INT16},
        {{Type::u32, false}, CL_UNSIGNED_INT32}, {{Type::i32, false}, CL_SIGNED_INT32},
        {{Type::f16, true}, CL_HALF_FLOAT},      {{Type::f32, true}, CL_FLOAT}};
    const auto found = known.find({type, floats});
    if (found == known.end())
        refuse("'{}' is used as {}, which a texture of {} cannot be; use convert first",
               parameter.declaration(), floats ? "floats" : "integers", name_of(type));
    return found->second;
}

}  // namespace

cl_channel_type texel_type(const Program& program, const Parameter& parameter, const graph::Format& format) {
    if (format.shape.channels == 3 || format.shape.batch > 1)
        refuse("'{}' takes one image of 1, 2 or 4 channels, but got {}", parameter.declaration(),
               describe(format.shape));
    return channel_type(parameter, format.type, is_read_as_floats(program.source, parameter));
}

}  // namespace cloom::kernel
