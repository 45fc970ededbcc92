#include "base/fail.hpp"
#include "io/pixels.hpp"

namespace cloom::detail::io {

void Sink::admit(const Shape& shape) const {
    if (shape.height > 0 && shape.width > options.max_pixels / shape.height)
        fail(
            "a picture may have {} pixels, but this one is {}x{}; --max-pixels, or max_pixels, raises the "
            "limit",
            options.max_pixels, shape.width, shape.height);
}

void Sink::note(std::string phrase) const {
    if (notes != nullptr) notes->push_back(std::move(phrase));
}

void Sink::operator()(Type type, const Shape& shape, const std::function<void(const View&)>& write,
                      const Encoding& encoding) const {
    admit(shape);
    const bool is_short = encoding.bits > 0 && encoding.bits < 8 * static_cast<int>(size_of(type));
    const bool divides = encoding.is_premultiplied && shape.channels == 4 && !options.as_stored;
    if (is_short && !options.as_stored)
        note(fmt::format("scales {}-bit samples to a white of {}", encoding.bits, white_of(type)));
    if (divides) note("divides the colours by alpha");
    provide(type, shape, [&](const View& image) {
        write(image);
        if (is_short && encoding.is_scaled == options.as_stored) {
            const double stretch = white_of(type) / white_of_bits(encoding.bits);
            scale_samples(image, options.as_stored ? 1 / stretch : stretch);
        }
        if (divides) divide_by_alpha(image);
    });
}

void lacks(std::string_view library, std::string_view debian, std::string_view conda_forge) {
    fail(
        "this cloom was built without {}; install {} (Debian, Ubuntu) or {} (conda-forge), and build it "
        "again",
        library, debian, conda_forge);
}

}  // namespace cloom::detail::io
