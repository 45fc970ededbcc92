#pragma once

#include "ir/expr.hpp"

namespace cloom::codegen {

std::string spelling(const ir::DataType& type);
std::string spelling(const ir::Expr& expr);

/// The value that a declaration gives. A `constant` array takes only constant expressions.
std::string initializer(const ir::Expr& value, ir::Space space);

}  // namespace cloom::codegen
