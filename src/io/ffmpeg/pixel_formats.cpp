#include "io/ffmpeg/pixel_formats.hpp"

#include "io/pixels.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {
namespace {

const AVPixFmtDescriptor& descriptor_of(int format) {
    return *av().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format));
}

bool has_flag(const AVPixFmtDescriptor& format, std::uint64_t flags) {
    return (format.flags & flags) != 0;
}

/// Whether the rows of FFmpeg's plane are those of cloom's, byte for byte.
bool lies_alike(const AVPixFmtDescriptor& format, int first_component, const ConstView& plane) {
    const auto size = static_cast<int>(size_of(plane.type));
    if (has_flag(format, AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM)) return false;
    for (int c = 0; c < plane.shape.channels; ++c) {
        const AVComponentDescriptor& each = format.comp[first_component + c];
        if (each.plane != format.comp[first_component].plane || each.step != size * plane.shape.channels ||
            each.offset != size * c || each.shift != 0 || each.depth != format.comp[0].depth ||
            each.depth < 8)
            return false;
    }
    return true;
}

std::uint8_t* frame_row(const AVFrame& frame, int plane, std::int64_t y) {
    return frame.data[plane] + y * frame.linesize[plane];
}

/// Reads one component of each pixel into one channel.
template <class T>
void read_component(const AVFrame& frame, int component, const View& target, int channel) {
    const AVPixFmtDescriptor& format = descriptor_of(frame.format);
    const bool has_palette = has_flag(format, AV_PIX_FMT_FLAG_PAL);
    const auto* palette = reinterpret_cast<const std::uint32_t*>(frame.data[1]);
    const int depth = format.comp[has_palette ? 0 : component].depth;
    const unsigned white = (1U << depth) - 1,
                   new_white = (1U << layout_for(static_cast<AVPixelFormat>(frame.format))->bits) - 1;
    std::vector<std::uint16_t> line(static_cast<std::size_t>(target.shape.width));
    for (int y = 0; y < target.shape.height; ++y) {
        av().av_read_image_line2(line.data(), const_cast<const std::uint8_t**>(frame.data), frame.linesize,
                                 &format, 0, y, has_palette ? 0 : component, static_cast<int>(line.size()), 0,
                                 sizeof(line[0]));
        T* sample = samples_of<T>(target, y).data() + channel;
        for (unsigned value : line) {
            // A palette's entries are 0xAARRGGBB.
            if (has_palette) value = palette[value] >> (channel == 3 ? 24 : 16 - 8 * channel) & 255U;
            if (frame.format == AV_PIX_FMT_MONOWHITE) value = 1 - value;
            *sample = static_cast<T>(white == new_white ? value : (value * new_white + white / 2) / white);
            sample += target.shape.channels;
        }
    }
}

template <class T>
void write_component(const ConstView& plane, int channel, AVFrame& frame, int component) {
    std::vector<std::uint16_t> line(static_cast<std::size_t>(plane.shape.width));
    for (int y = 0; y < plane.shape.height; ++y) {
        const std::span<const T> samples = samples_of<T>(plane, y);
        for (std::size_t x = 0; x < line.size(); ++x) line[x] = samples[x * plane.shape.channels + channel];
        av().av_write_image_line2(line.data(), frame.data, frame.linesize, &descriptor_of(frame.format), 0, y,
                                  component, static_cast<int>(line.size()), sizeof(line[0]));
    }
}

}  // namespace

std::optional<FrameFormat> layout_for(AVPixelFormat pixel_format) {
    const AVPixFmtDescriptor& format = descriptor_of(pixel_format);
    const std::string_view name = format.name;
    if (has_flag(format, AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT) ||
        name.starts_with("xyz") || format.comp[0].depth > 16 || pixel_format == AV_PIX_FMT_UYYVYY411)
        return std::nullopt;
    const bool has_alpha = has_flag(format, AV_PIX_FMT_FLAG_ALPHA);
    FrameFormat frames{.name = "gray", .range = YuvRange::full, .bits = std::max(format.comp[0].depth, 8)};
    if (has_flag(format, AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) || format.nb_components == 2)
        frames.name = has_alpha ? "rgba" : "rgb";
    if (has_flag(format, AV_PIX_FMT_FLAG_RGB) || format.nb_components < 3) return frames;
    frames.name = planar_format_name({format.log2_chroma_w, format.log2_chroma_h});
    frames.has_alpha_plane = has_alpha;
    if (!name.starts_with("yuvj")) frames.range = YuvRange::limited;
    return frames.name.empty() ? std::nullopt : std::optional(frames);
}

bool is_writable(AVPixelFormat pixel_format) {
    const AVPixFmtDescriptor& format = descriptor_of(pixel_format);
    const std::optional<FrameFormat> frames = layout_for(pixel_format);
    if (!frames || has_flag(format, AV_PIX_FMT_FLAG_PAL) || format.nb_components == 2) return false;
    return (!frames->is_yuv() || frames->name == "i420" || frames->name == "i422" ||
            frames->name == "i444") &&
           std::ranges::all_of(std::span(format.comp, format.nb_components),
                               [&](const auto& each) { return each.depth == frames->bits; });
}

void read_frame_plane(const AVFrame& frame, std::size_t index, const View& target) {
    const AVPixFmtDescriptor& format = descriptor_of(frame.format);
    const auto first = static_cast<int>(index);
    if (format.nb_components != 2 && lies_alike(format, first, target)) {
        for (std::int64_t y = 0; y < target.shape.height; ++y)
            std::copy_n(frame_row(frame, format.comp[first].plane, y), target.row_bytes(), row_of(target, y));
        return;
    }
    for (int c = 0; c < target.shape.channels; ++c) {
        const int component = format.nb_components == 2 ? c / 3 : first + c;
        (target.type == Type::u8 ? read_component<std::uint8_t>
                                 : read_component<std::uint16_t>)(frame, component, target, c);
    }
}

void write_frame_plane(const ConstView& plane, std::size_t index, AVFrame& frame) {
    const AVPixFmtDescriptor& format = descriptor_of(frame.format);
    const auto first = static_cast<int>(index);
    const int place = format.comp[first].plane;
    if (lies_alike(format, first, plane)) {
        for (std::int64_t y = 0; y < plane.shape.height; ++y)
            std::copy_n(row_of(plane, y), plane.row_bytes(), frame_row(frame, place, y));
        return;
    }
    for (int component = first; component < first + plane.shape.channels; ++component) {
        // FFmpeg adds a component's bits to what is there, so the first one of a plane clears it.
        const int shared = format.comp[component].plane;
        if (std::ranges::count(std::span(format.comp, component), shared, &AVComponentDescriptor::plane) == 0)
            std::fill_n(frame.data[shared], frame.linesize[shared] * plane.shape.height, 0);
        (plane.type == Type::u8 ? write_component<std::uint8_t>
                                : write_component<std::uint16_t>)(plane, component - first, frame, component);
    }
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
