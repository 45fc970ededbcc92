#include "base/shape.hpp"
#include "io/codecs.hpp"

#include <cloom/error.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    const auto provide = [](cloom::Type type, const cloom::Shape& shape, const auto& write) {
        if (!cloom::is_empty_list(shape)) cloom::check_shape(shape);
        std::vector<std::byte> samples(static_cast<std::size_t>(shape.samples()) * size_of(type));
        write({samples.data(), type, shape});
    };
    cloom::io::DECODE({data, size}, {provide, {.max_pixels = 1 << 20}});
    return 0;
} catch (const cloom::Error&) {
    return 0;
}
