// Starts the driver and opens the device, which any OpenCL program must. scaling.py times it.
#include "backend/opencl/context.hpp"

#include <cstdio>

int main() try {
    cloom::runtime::Context::of(cloom::Device()).finish();
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
