#include "io/video/frames.hpp"

#include "base/shape.hpp"

#include <map>

namespace cloom::detail::io {
namespace {

const std::map<std::string, Size>& chroma_shifts() {
    static const std::map<std::string, Size> shifts{{"i444", {0, 0}}, {"i422", {1, 0}}, {"i420", {1, 1}},
                                                    {"i440", {0, 1}}, {"i411", {2, 0}}, {"i410", {2, 2}}};
    return shifts;
}

}  // namespace

const std::vector<std::string>& frame_format_names() {
    // The first are in the order of YuvFormat.
    static const std::vector<std::string> names{"nv12", "nv21", "i420", "yv12", "i422", "i444",
                                                "yuyv", "uyvy", "gray", "rgb",  "rgba"};
    return names;
}

std::string planar_format_name(Size chroma_shift) {
    for (const auto& [name, shift] : chroma_shifts()) {
        if (shift.width == chroma_shift.width && shift.height == chroma_shift.height) return name;
    }
    return "";
}

int FrameFormat::channels() const {
    return name == "gray" ? 1 : name == "rgb" ? 3 : name == "rgba" ? 4 : 0;
}

std::optional<YuvFormat> FrameFormat::yuv() const {
    const auto found = std::ranges::find(frame_format_names(), name);
    if (found == frame_format_names().end() || !is_yuv() || bits > 8) return std::nullopt;
    return static_cast<YuvFormat>(found - frame_format_names().begin());
}

Size FrameFormat::chroma_shift() const {
    return is_planar() ? chroma_shifts().at(name) : Size(1, name == "yuyv" || name == "uyvy" ? 0 : 1);
}

std::vector<Shape> FrameFormat::planes() const {
    if (!is_yuv()) return {{size.width, size.height, channels()}};
    const Size shift = chroma_shift();
    const Shape luma{size.width, size.height};
    const Shape chroma{divide_up(size.width, 1 << shift.width), divide_up(size.height, 1 << shift.height)};
    if (!is_planar())
        return {{2 * chroma.samples() + (shift.height == 0 ? 2 * chroma.samples() : luma.samples())}};
    std::vector<Shape> shapes{luma, chroma, chroma};
    if (has_alpha_plane) shapes.push_back(luma);
    return shapes;
}

std::int64_t FrameFormat::bytes() const {
    std::int64_t samples = 0;
    for (const Shape& plane : planes()) samples += plane.samples();
    return samples * static_cast<std::int64_t>(size_of(type()));
}

bool FrameFormat::is_like(const FrameFormat& other) const {
    return name == other.name && planes() == other.planes() && bits == other.bits && range == other.range &&
           (!is_yuv() || matrix == other.matrix);
}

}  // namespace cloom::detail::io
