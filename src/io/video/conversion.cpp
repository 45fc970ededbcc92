#include "io/video/conversion.hpp"

#include "detail/luma.hpp"
#include "io/pixels.hpp"

#include <array>

namespace cloom::detail::io {
namespace {

/// The numbers that stand for black and for no colour, and how far luma and chroma span.
struct Levels {
    explicit Levels(const FrameFormat& frames)
        : step(std::ldexp(1, frames.bits - 8)),
          white(white_of_bits(frames.bits)),
          black(frames.range == YuvRange::full ? 0 : 16 * step),
          neutral(128 * step),
          luma(frames.range == YuvRange::full ? white : 219 * step),
          chroma(frames.range == YuvRange::full ? white : 224 * step) {}

    double step, white, black, neutral, luma, chroma;
};

using Weights = std::array<double, 3>;

/// In interlaced video, the rows of chroma take turns between the fields, as those of luma do. The device
/// gets a row of chroma for each row of luma, and the host maps the rows.
bool maps_chroma_rows(const FrameFormat& frames) {
    return frames.is_interlaced && frames.is_planar() && frames.chroma_shift().height == 1;
}

FrameFormat as_on_the_device(FrameFormat frames) {
    if (maps_chroma_rows(frames)) frames.name = planar_format_name({frames.chroma_shift().width, 0});
    return frames;
}

/// Fills each row of the target from the row of the source that `source_row` names, or the last of that
/// field.
template <class Mapping>
void map_rows(const ConstView& source, const View& target, const Mapping& source_row) {
    for (std::int64_t y = 0; y < target.shape.height; ++y) {
        std::int64_t row = source_row(y);
        while (row >= source.shape.height) row -= 2;
        std::copy_n(row_of(source, std::max<std::int64_t>(row, 0)), target.row_bytes(), row_of(target, y));
    }
}

void read_device_plane(FrameSource& source, const FrameFormat& frames, std::size_t index,
                       const View& target) {
    if (!maps_chroma_rows(frames) || index % 3 == 0) return source.read_plane(index, target);
    HostPicture stored(frames.type(), frames.planes()[index]);
    source.read_plane(index, stored.view());
    map_rows(stored.view(), target, [](std::int64_t y) { return y / 4 * 2 + y % 2; });
}

/// Any depth and any subsampling, in floats.
Image rgb_from(const std::vector<Image>& planes, const FrameFormat& frames, Type type) {
    const Size shift = frames.chroma_shift();
    const auto widened = [&](const Image& plane) {
        if (plane.shape() == planes[0].shape()) return plane;
        const Image repeated =
            resize(plane, static_cast<int>(plane.shape().width << shift.width),
                   static_cast<int>(plane.shape().height << shift.height), Interpolation::nearest);
        return crop(repeated, 0, 0, frames.size.width, frames.size.height);
    };
    const Levels levels(frames);
    const auto [red, blue] = luma_weights(frames.matrix);
    const double v_to_red = 2 * (1 - red), u_to_blue = 2 * (1 - blue), green = 1 - red - blue;
    const double gain = white_of(type) / levels.luma, chroma_gain = white_of(type) / levels.chroma;
    List matrix{{}, {3, 4}};
    for (const auto& [u, v] :
         {std::pair(0.0, v_to_red), {-u_to_blue * blue / green, -v_to_red * red / green}, {u_to_blue, 0.0}})
        matrix.numbers.insert(matrix.numbers.end(),
                              {gain, chroma_gain * u, chroma_gain * v,
                               -gain * levels.black - chroma_gain * (u + v) * levels.neutral});
    return convert(
        transform(convert(merge(planes[0], widened(planes[1]), widened(planes[2])), Type::f32), matrix),
        type);
}

/// The mean of each block of samples that shares its chroma.
Image mean_chroma(const Image& samples, const FrameFormat& frames) {
    const Shape chroma = frames.planes()[1];
    if (samples.shape() == chroma) return samples;
    const Size shift = frames.chroma_shift();
    const Size size{static_cast<int>(chroma.width), static_cast<int>(chroma.height)};
    const int below = (size.height << shift.height) - frames.size.height;
    const int right = (size.width << shift.width) - frames.size.width;
    return resize(
        below + right == 0 ? samples : copy_make_border(samples, 0, below, 0, right, Border::replicate),
        size.width, size.height, Interpolation::area);
}

std::vector<Image> yuv_from(const Image& rgb, const FrameFormat& frames) {
    const Levels levels(frames);
    const Image colours = convert(rgb, Type::f32);
    const auto plane = [&](const Weights& weights, double span, double zero) {
        const double scale = span / white_of(rgb.type());
        return transform(colours,
                         List{{scale * weights[0], scale * weights[1], scale * weights[2], zero}, {1, 4}});
    };
    const auto stored = [&](const Image& samples) {
        return convert(cloom::min(samples, levels.white), frames.type());
    };
    const auto thinned = [&](const Image& samples) { return stored(mean_chroma(samples, frames)); };
    const auto [red, blue] = luma_weights(frames.matrix);
    const double green = 1 - red - blue;
    return {stored(plane({red, green, blue}, levels.luma, levels.black)),
            thinned(plane({-red, -green, 1 - blue}, levels.chroma / 2 / (1 - blue), levels.neutral)),
            thinned(plane({1 - red, -green, -blue}, levels.chroma / 2 / (1 - red), levels.neutral))};
}

}  // namespace

Content content_of(const FrameFormat& frames, bool native) {
    return {frames.size,
            frames.name == "gray"          ? 1
            : native && frames.has_alpha() ? 4
                                           : 3,
            native && frames.bits > 8};
}

Image upload_picture(FrameSource& source, const FrameFormat& frames, bool native, Stream& stream) {
    const FrameFormat uploaded = as_on_the_device(frames);
    const std::vector<Shape> shapes = uploaded.planes();
    if (uploaded.yuv() && !frames.has_alpha_plane) {
        const Image bytes = stream.upload(Type::u8, {uploaded.bytes()}, [&](const View& target) {
            unsigned char* start = row_of(target, 0);
            for (std::size_t i = 0; i < shapes.size(); start += shapes[i++].samples())
                read_device_plane(source, frames, i, {start, Type::u8, shapes[i]});
        });
        return from_yuv(bytes, *uploaded.yuv(), frames.matrix, frames.range, frames.size);
    }
    std::vector<Image> planes;
    for (std::size_t i = 0; i < shapes.size(); ++i)
        planes.push_back(stream.upload(frames.type(), shapes[i], [&](const View& target) {
            read_device_plane(source, frames, i, target);
        }));
    const Content content = content_of(frames, native);
    const Type type = content.is_deep ? Type::u16 : Type::u8;
    const Levels levels(frames);
    const double gain = white_of(type) / levels.luma;
    if (frames.name == "gray") return convert(planes[0], type, gain, -gain * levels.black);
    const auto rescaled = [&](const Image& samples) {
        return convert(samples, type, white_of(type) / levels.white);
    };
    if (!frames.is_yuv())
        return rescaled(content.channels == frames.channels()
                            ? planes[0]
                            : cvt_color(planes[0], ColorConversion::rgba2rgb));
    const Image rgb = uploaded.yuv()
                          ? from_yuv_planes(planes[0], planes[1], planes[2], 1, frames.matrix, frames.range)
                          : rgb_from(planes, uploaded, type);
    return content.channels == 4 ? merge(rgb, rescaled(planes[3])) : rgb;
}

std::vector<Image> planes_of(const Image& picture, const FrameFormat& frames, bool is_plain) {
    const auto rescaled = [&](const Image& samples) {
        return convert(samples, frames.type(), white_of_bits(frames.bits) / white_of(picture.type()));
    };
    const int channels = picture.shape().channels;
    const auto rgb = [&] {
        return channels == 3 ? picture
                             : cvt_color(picture, channels == 1 ? ColorConversion::gray2rgb
                                                                : ColorConversion::rgba2rgb);
    };
    if (frames.name == "gray" && frames.range == YuvRange::limited) {
        const Levels levels(frames);
        return {convert(picture, frames.type(), levels.luma / white_of(picture.type()), levels.black)};
    }
    if (!frames.is_yuv()) return {rescaled(frames.channels() == channels ? picture : rgb())};
    if (!frames.is_planar()) return {to_yuv(picture, *frames.yuv(), frames.matrix, frames.range)};
    const FrameFormat computed = as_on_the_device(frames);
    std::vector<Image> planes;
    if (computed.yuv() && !is_plain && computed.chroma_shift().height == 1) {
        const auto [y, u, v] = to_yuv_planes(picture, YuvFormat::i444, frames.matrix, frames.range);
        const Image both = mean_chroma(merge(u, v), computed);
        planes = {y, extract_channel(both, 0), extract_channel(both, 1)};
    } else if (computed.yuv()) {
        const auto [y, u, v] = to_yuv_planes(picture, *computed.yuv(), frames.matrix, frames.range);
        planes = {y, u, v};
    } else {
        planes = yuv_from(rgb(), computed);
    }
    if (frames.has_alpha_plane) planes.push_back(rescaled(extract_channel(picture, 3)));
    return planes;
}

void write_plane(FrameSink& sink, const FrameFormat& frames, std::size_t index, const ConstView& array) {
    if (!maps_chroma_rows(frames) || index % 3 == 0) return sink.write_plane(index, array);
    HostPicture stored(frames.type(), frames.planes()[index]);
    map_rows(array, stored.view(), [](std::int64_t y) { return y / 2 * 4 + y % 2; });
    sink.write_plane(index, stored.view());
}

}  // namespace cloom::detail::io
