#pragma once

#include <cstddef>
#include <functional>

namespace cloom::runtime {

/// Calls `copy(first, end)` for stretches of [0, `bytes`), on this thread and on a few that are kept for the
/// purpose, and returns when all are done. One core copies several times slower than the bus. `copy` must
/// not throw.
void copy_together(std::size_t bytes, const std::function<void(std::size_t first, std::size_t end)>& copy);

}  // namespace cloom::runtime
