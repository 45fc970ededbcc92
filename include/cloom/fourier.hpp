#pragma once

#include <cloom/export.hpp>

namespace cloom {

/// The least size from `vecsize` on at which `dft` is fast: one with no prime factor but 2, 3 and 5.
CLOOM_API int get_optimal_dft_size(int vecsize);

}  // namespace cloom
