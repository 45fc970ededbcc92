#include "io/video/y4m.hpp"

#include <cloom/error.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    const cloom::io::Y4mHeader header = cloom::io::parse_y4m_header({data, size});
    if (header.frames.bytes() < 1) std::abort();
    cloom::io::y4m_header_for(header.frames, header);
    return 0;
} catch (const cloom::Error&) {
    return 0;
}
