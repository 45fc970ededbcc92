#pragma once

#include "codegen/print.hpp"

namespace cloom::codegen {

/// One definition, printed.
struct Unit {
    Source source;
    /// What it defines. A unit that has no name is always kept.
    std::vector<std::string> names = {};
};

/// The definitions in fixed OpenCL C. A blank line ends each.
std::vector<Unit> units_of(std::string_view library);

/// Joins the units that have no name, and those whose names they mention, directly or not.
Source link(const std::vector<Unit>& units);

}  // namespace cloom::codegen
