#pragma once

#include "base/source_file.hpp"

#include <cloom/operator.hpp>

namespace cloom::exec {

/// Reads an operator that is not built in. `file` is what messages call it.
Operator operator_from(std::string_view file, std::string_view source, Written written = {});

}  // namespace cloom::exec
