#include <cloom/cloom.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    const cloom::Pipeline pipeline({data, size});
    return 0;
} catch (const cloom::UsageError&) {
    return 0;
}
