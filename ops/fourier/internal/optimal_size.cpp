#include "base/fail.hpp"
#include "fourier/internal/fft_plan.hpp"

#include <cloom/fourier.hpp>

int cloom::get_optimal_dft_size(int vecsize) {
    if (vecsize < 1 || vecsize > composite::longest_transform)
        refuse("get_optimal_dft_size: vecsize must be 1 to {}, but is {}", composite::longest_transform,
               vecsize);
    return static_cast<int>(composite::next_smooth_size(vecsize));
}
