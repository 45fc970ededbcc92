// Adobe's and Resolve's .cube files: keywords, then a line of three numbers for each colour.
#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/codecs.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace cloom::detail::io {
namespace {

constexpr std::string_view size_key = "LUT_3D_SIZE";
constexpr double longest_side = 256;

struct Cube {
    std::int64_t side = 0;
    std::vector<float> samples;

    std::size_t wanted() const { return static_cast<std::size_t>(3 * side * side * side); }
};

std::vector<double> numbers_in(std::span<const std::string> words, std::size_t count) {
    if (words.size() != count)
        fail("expected {} number{}, but found {}", count, count == 1 ? "" : "s", words.size());
    std::vector<double> numbers;
    for (const std::string& word : words) {
        const auto number = parse_number(word);
        if (!number || !(std::abs(*number) <= FLT_MAX))
            fail("expected a number with a decimal point, but found '{:.40}'", word);
        numbers.push_back(*number);
    }
    return numbers;
}

void read_keyword(const std::string& key, std::span<const std::string> words, Cube& cube) {
    const auto expect = [&](const std::vector<double>& usual) {
        if (numbers_in(words, usual.size()) != usual)
            fail("the table must span 0 to 1, but {} says otherwise", key);
    };
    if (key == size_key) {
        const double side = numbers_in(words, 1)[0];
        if (cube.side != 0) fail("{} is given twice", key);
        if (side < 2 || side > longest_side || side != std::floor(side))
            fail("{} must be 2 to {}, but is {}", key, longest_side, side);
        cube.side = static_cast<std::int64_t>(side);
    }
    if (key == "DOMAIN_MIN") expect({0, 0, 0});
    if (key == "DOMAIN_MAX") expect({1, 1, 1});
    if (key == "LUT_3D_INPUT_RANGE") expect({0, 1});
    if (key == "LUT_1D_SIZE") fail("it has a 1-D table, and only 3-D tables are read");
}

void read_line(std::string line, Cube& cube) {
    std::ranges::replace_if(line, is_blank, ' ');
    const std::vector<std::string> words = split(line, ' ');
    if (words.empty()) return;
    if (words[0][0] >= 'A' && words[0][0] <= 'Z')
        return read_keyword(words[0], std::span(words).subspan(1), cube);
    if (cube.side == 0) fail("{} must come before the colours", size_key);
    if (cube.samples.size() == cube.wanted()) fail("there are more than {} colours", cube.wanted() / 3);
    for (const double number : numbers_in(words, 3)) cube.samples.push_back(static_cast<float>(number));
}

}  // namespace

bool is_cube(std::string_view file) {
    const std::string_view head = file.substr(0, 65536);
    return head.find(size_key) != std::string_view::npos ||
           head.find("LUT_1D_SIZE") != std::string_view::npos;
}

Description decode_cube(std::string_view file, const Sink& sink) {
    const std::string text = normalize_text(file);
    Cube cube;
    for (std::size_t start = 0, end = 0, number = 1; start < text.size(); start = end + 1, ++number) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = std::string_view(text).substr(start, end - start);
        try {
            read_line(std::string(line.substr(0, line.find('#'))), cube);
        } catch (const Error& error) {
            fail("line {}: {}", number, error.what());
        }
    }
    if (cube.side == 0) fail("it has no {} line", size_key);
    if (cube.samples.size() < cube.wanted())
        fail("it ends after {} of {} colours", cube.samples.size() / 3, cube.wanted() / 3);
    sink(Type::f32, {cube.side, cube.side * cube.side, 3}, [&](const View& view) {
        for (std::int64_t row = 0; row < view.shape.height; ++row)
            std::memcpy(row_of(view, row), &cube.samples[static_cast<std::size_t>(row * cube.side * 3)],
                        view.row_bytes());
    });
    return {};
}

}  // namespace cloom::detail::io
