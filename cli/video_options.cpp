#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/video/writer.hpp"
#include "results.hpp"
#include "video.hpp"

namespace cloom::cli {
namespace {

double rate_in(std::string text) {
    std::ranges::replace(text, ':', '/');
    const std::vector<std::string> terms = split(text, '/');
    const auto term = [&](std::size_t i) {
        return i < terms.size() ? parse_number(terms[i]).value_or(0) : 1;
    };
    if (terms.size() > 2 || !(term(0) > 0 && term(1) > 0))
        refuse("--rate takes a number or a fraction, such as 30000/1001, but got '{}'", text);
    return term(0) / term(1);
}

Size size_in(const std::string& text) try {
    const std::vector<std::string> sides = split(lower_case(text), 'x');
    if (sides.size() != 2) fail("it is '{}'", text);
    return io::parse_y4m_header(fmt::format("{} W{} H{}", io::y4m_magic, sides[0], sides[1])).frames.size;
} catch (const Error& error) {
    refuse("--raw needs --size WxH, such as 1280x720: {}", error.what());
}

}  // namespace

bool is_video(const std::string& input, const Options& options) {
    // A still GIF or AVIF can be a video of one frame too.
    return input == "-" || !options.raw.empty() || io::is_video_file(input) ||
           (io::is_container(start_of_file(input)) &&
            std::ranges::any_of(outputs_in(options), io::names_video, &Assignment::file));
}

VideoReadOptions video_reading(const Options& options) {
    VideoReadOptions reading{
        .max_pixels = options.loading.max_pixels, .native = options.native, .raw = options.raw};
    if (!options.rate.empty()) reading.rate = rate_in(options.rate);
    if (!options.raw.empty()) reading.size = size_in(options.size);
    if (!options.matrix.empty())
        reading.matrix = options.matrix == "bt601"   ? YuvMatrix::bt601
                         : options.matrix == "bt709" ? YuvMatrix::bt709
                                                     : YuvMatrix::bt2020;
    if (!options.range.empty()) reading.range = options.range == "full" ? YuvRange::full : YuvRange::limited;
    return reading;
}

}  // namespace cloom::cli
