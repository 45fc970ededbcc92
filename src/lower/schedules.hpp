#pragma once

#include "lower/writer.hpp"

// Each writes the operators and the entry points of one group.
namespace cloom::emit {

void write_patch(Writer& out);
void write_strip(Writer& out);
void write_gather(Writer& out);
void write_reduce(Writer& out);
void write_slide(Writer& out);

}  // namespace cloom::emit
