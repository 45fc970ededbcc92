#include "io/video/y4m.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/video/ratio.hpp"

namespace cloom::detail::io {
namespace {

int side_from(const std::string& field) {
    const auto side = parse_number(std::string_view(field).substr(1));
    if (!side || !(*side >= 1 && *side <= longest_frame_side) || *side != std::floor(*side))
        fail("a side of a frame must be 1 to {} pixels, but the header says '{}'", longest_frame_side, field);
    return static_cast<int>(*side);
}

/// 4:2:0 of 8 bits has further tags, which say where its chroma lies.
std::string tag_for(const FrameFormat& frames) {
    const bool is_gray = frames.name == "gray";
    return (is_gray ? "mono" : frames.name.substr(1)) + (frames.has_alpha_plane ? "alpha" : "") +
           (frames.bits > 8 ? fmt::format("{}{}", is_gray ? "" : "p", frames.bits) : "");
}

FrameFormat frames_tagged(const std::string& tag, Size size) {
    if (tag == "420jpeg" || tag == "420mpeg2" || tag == "420paldv") return {"i420", size};
    if (tag == "444alpha") return {.name = "i444", .size = size, .has_alpha_plane = true};
    for (const char* name : {"gray", "i420", "i422", "i444", "i411"}) {
        for (const int bits : {8, 9, 10, 12, 14, 16}) {
            if (FrameFormat frames{.name = name, .size = size, .bits = bits}; tag_for(frames) == tag)
                return frames;
        }
    }
    fail("its frames have the unknown format 'C{}'", tag);
}

}  // namespace

std::string Y4mHeader::field(char letter) const {
    const auto found =
        std::ranges::find(others, letter, [](const std::string& each) { return each.front(); });
    return found != others.end() ? found->substr(1) : "";
}

void Y4mHeader::set_field(char letter, const std::string& value) {
    const auto found =
        std::ranges::find(others, letter, [](const std::string& each) { return each.front(); });
    (found != others.end() ? *found : others.emplace_back()) = letter + value;
}

double Y4mHeader::ratio(char letter) const {
    const std::vector<std::string> terms = split(field(letter), ':');
    if (terms.size() != 2) return 0;
    const double value = parse_number(terms[0]).value_or(0) / parse_number(terms[1]).value_or(0);
    return std::isnormal(value) && value > 0 ? value : 0;
}

void Y4mHeader::set_ratio(char letter, double value) {
    const Ratio terms = nearest_ratio(value);
    if (value != ratio(letter)) set_field(letter, fmt::format("{}:{}", terms.numerator, terms.denominator));
}

Y4mHeader parse_y4m_header(std::string_view line) {
    if (!line.starts_with(y4m_magic))
        fail("it is not a Y4M stream; for raw frames, give --raw FORMAT and --size WxH");
    Y4mHeader header;
    Size size = 0;
    std::string range;
    for (const std::string& field : split(trim(line.substr(y4m_magic.size())), ' ')) {
        if (field.starts_with('W')) {
            size.width = side_from(field);
        } else if (field.starts_with('H')) {
            size.height = side_from(field);
        } else if (field.starts_with('C')) {
            header.colours = field.substr(1);
        } else if (field.starts_with("XCOLORRANGE=")) {
            range = field;
        } else if (!field.empty() && !field.starts_with("XYSCSS=")) {
            header.others.push_back(field);
        }
    }
    if (size.width == 0 || size.height == 0) fail("the Y4M header lacks the width or the height");
    header.frames = frames_tagged(header.colours, size);
    header.frames.is_interlaced = header.field('I') == "t" || header.field('I') == "b";
    header.states_range = !range.empty();
    // ffmpeg takes gray for full range unless it is told.
    if (range.empty() ? header.frames.name == "gray" : range.ends_with("FULL"))
        header.frames.range = YuvRange::full;
    return header;
}

std::string y4m_header_for(const FrameFormat& frames, const Y4mHeader& model) {
    std::string tag = tag_for(frames);
    if (tag == "420") tag = tag_for(frames_tagged(model.colours, 1)) == tag ? model.colours : "420jpeg";
    std::string line = fmt::format("{} W{} H{}", y4m_magic, frames.size.width, frames.size.height);
    for (const std::string& field : model.others) line += ' ' + field;
    return fmt::format("{} C{} XCOLORRANGE={}\n", line, tag,
                       frames.range == YuvRange::full ? "FULL" : "LIMITED");
}

}  // namespace cloom::detail::io
