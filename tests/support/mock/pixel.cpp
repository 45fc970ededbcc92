// A Pixel's OpenCL library: it exports no OpenCL function, and hands out none until it is switched on.
#include <dlfcn.h>

namespace {
void* loader = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" void enableOpenCL() {
    loader = dlopen("libOpenCL.so.1", RTLD_NOW);
}

extern "C" void* loadOpenCLPointer(const char* name) {
    return loader != nullptr ? dlsym(loader, name) : nullptr;
}
// NOLINTEND(readability-identifier-naming)
