#pragma once

#include "lower/writer.hpp"

#include <functional>

// How pixels get from an OpenCL image into a kernel and back.
namespace cloom::emit {

/// Reads the pixel at `place`, which is "x, y" and may lie outside, into the vector `NAME_texel`.
void read_texel(Writer& out, int value, std::string_view place);

/// One sample of the pixel that was read last.
std::string texel_sample(const Writer& out, int value, int channel);

void write_texel(Writer& out, int value, std::string_view place,
                 const std::function<std::string(int channel)>& sample);

}  // namespace cloom::emit
