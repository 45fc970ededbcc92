#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <initializer_list>

// What the mock driver has counted. It counts nothing where the tests run on a real one.
namespace cloom::test {

inline bool is_mocked() {
    return std::getenv("CLOOM_MOCK_LIBRARY") != nullptr;
}

template <class... Arguments>
long ask_mock(const char* function, Arguments... arguments) {
    if (!is_mocked()) return 0;
    static void* const driver = dlopen(std::getenv("CLOOM_MOCK_LIBRARY"), RTLD_NOW);
    return reinterpret_cast<long (*)(Arguments...)>(dlsym(driver, function))(arguments...);
}

inline long kernels() {
    return ask_mock("mock_calls", "clEnqueueNDRangeKernel");
}

/// To the host, from it, or on the device.
inline long copies() {
    long count = 0;
    for (const char* name : {"clEnqueueReadBuffer", "clEnqueueReadBufferRect", "clEnqueueWriteBuffer",
                             "clEnqueueWriteBufferRect", "clEnqueueMapBuffer", "clEnqueueCopyBuffer",
                             "clEnqueueCopyBufferRect", "clEnqueueCopyBufferToImage",
                             "clEnqueueCopyImageToBuffer", "clEnqueueReadImage", "clEnqueueWriteImage"})
        count += ask_mock("mock_calls", name);
    return count;
}

}  // namespace cloom::test
