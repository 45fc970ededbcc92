#pragma once

#include "graph/routine.hpp"
#include "lower/emit.hpp"

namespace cloom::emit {

/// The program for a routine's launches, with an entry point for each of `entries_of`. It is empty if the
/// routine needs none.
Kernel lower_routine(const plan::Group& group, const graph::Graph& graph);

/// The first launch of each function that the routine calls.
std::vector<const graph::KernelLaunch*> entries_of(const graph::Routine& routine);

}  // namespace cloom::emit
