#include "io/y4m.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace cloom::detail::io {
namespace {

constexpr int longest_frame_side = 65536;

int side_from(const std::string& field) {
    const auto side = parse_number(std::string_view(field).substr(1));
    if (!side || !(*side >= 1 && *side <= longest_frame_side) || *side != std::floor(*side))
        fail("a side of a frame must be 1 to {} pixels, but the header says '{}'", longest_frame_side, field);
    return static_cast<int>(*side);
}

std::string name_for_tag(const std::string& tag) {
    if (tag == "420jpeg" || tag == "420mpeg2" || tag == "420paldv") return "i420";
    return tag == "mono" ? "gray" : tag == "420" || tag == "422" || tag == "444" ? "i" + tag : "C" + tag;
}

}  // namespace

const std::vector<std::string>& frame_format_names() {
    // The first are in the order of YuvFormat.
    static const std::vector<std::string> names{"nv12", "nv21", "i420", "yv12", "i422", "i444",
                                                "yuyv", "uyvy", "gray", "rgb",  "rgba"};
    return names;
}

int FrameFormat::channels() const {
    return name == "gray" ? 1 : name == "rgb" ? 3 : name == "rgba" ? 4 : 0;
}

std::optional<YuvFormat> FrameFormat::yuv() const {
    const auto found = std::ranges::find(frame_format_names(), name);
    if (found == frame_format_names().end() || channels() > 0) return std::nullopt;
    return static_cast<YuvFormat>(found - frame_format_names().begin());
}

std::int64_t FrameFormat::bytes() const {
    const auto plane = [&](int across, int down) {
        return std::int64_t{divide_up(size.width, across)} * divide_up(size.height, down);
    };
    if (channels() > 0) return plane(1, 1) * channels();
    if (name == "yuyv" || name == "uyvy") return 4 * plane(2, 1);
    if (name == "C444alpha") return 4 * plane(1, 1);
    if (name == "C411") return plane(1, 1) + 2 * plane(4, 1);
    for (const int bits : {9, 10, 12, 14, 16}) {
        if (name == fmt::format("Cmono{}", bits)) return 2 * plane(1, 1);
        if (name.starts_with("C4") && name.size() > 4 && name.substr(4) == fmt::format("p{}", bits))
            return 2 * FrameFormat{"i" + name.substr(1, 3), size}.bytes();
    }
    if (!yuv()) fail("its frames have the unknown format '{}'", name);
    return plane(1, 1) + 2 * plane(name == "i444" ? 1 : 2, name == "i444" || name == "i422" ? 1 : 2);
}

Y4mHeader parse_y4m_header(std::string_view line) {
    if (!line.starts_with(y4m_magic))
        fail("it is not a Y4M stream; for raw frames, give --raw FORMAT and --size WxH");
    Y4mHeader header{{}, "", "420jpeg"};
    std::string range;
    for (const std::string& field : split(trim(line.substr(y4m_magic.size())), ' ')) {
        if (field.starts_with('W')) {
            header.frames.size.width = side_from(field);
        } else if (field.starts_with('H')) {
            header.frames.size.height = side_from(field);
        } else if (field.starts_with('C')) {
            header.colours = field.substr(1);
        } else if (field.starts_with("XCOLORRANGE=")) {
            range = field;
        } else if (!field.empty() && !field.starts_with("XYSCSS=")) {
            header.others += ' ' + field;
        }
    }
    if (header.frames.size.width == 0 || header.frames.size.height == 0)
        fail("the Y4M header lacks the width or the height");
    header.frames.name = name_for_tag(header.colours);
    // ffmpeg takes gray for full range unless it is told.
    if (range.empty() ? header.colours == "mono" : range.ends_with("FULL"))
        header.frames.range = YuvRange::full;
    header.frames.bytes();
    return header;
}

std::string y4m_header_for(const FrameFormat& frames, const Y4mHeader& model) {
    const std::string tag = name_for_tag(model.colours) == frames.name ? model.colours
                            : frames.name == "gray"                    ? "mono"
                            : frames.name == "i420"                    ? "420jpeg"
                                                                       : frames.name.substr(1);
    return fmt::format("{} W{} H{}{} C{} XCOLORRANGE={}\n", y4m_magic, frames.size.width, frames.size.height,
                       model.others, tag, frames.range == YuvRange::full ? "FULL" : "LIMITED");
}

}  // namespace cloom::detail::io
