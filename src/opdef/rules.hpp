#pragma once

#include "opdef/definition.hpp"
#include "opdef/outline.hpp"

namespace cloom::opdef {

/// Refuses what is wrong only in the file as a whole, such as a reduction with a window.
void check_whole(const Definition& op, const Outline& outline);

}  // namespace cloom::opdef
