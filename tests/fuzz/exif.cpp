#include "io/metadata/metadata.hpp"

#include <cloom/error.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    namespace io = cloom::io;
    const std::string block(data, size);
    io::Description description{.metadata = {.exif = block, .xmp = block, .x_dpi = 72, .y_dpi = 96}};
    io::settle_orientation(description);
    io::tiff_with_exif(io::exif_with_resolution(description.metadata), io::exif_of_tiff(block, 8));
    return 0;
} catch (const cloom::Error&) {
    return 0;
}
