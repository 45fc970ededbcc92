#pragma once

#include "io/codecs.hpp"

#include <cloom/ops.hpp>

namespace cloom::detail::io {

inline constexpr int longest_frame_side = 65536;

/// How the samples of a frame lie in host memory.
struct CLOOM_API FrameFormat {
    /// A format of `from_yuv`; "i411", "i410" or "i440"; or "gray", "rgb" or "rgba".
    std::string name;
    Size size = 0;
    YuvMatrix matrix = YuvMatrix::bt601;
    YuvRange range = YuvRange::limited;
    /// Past 8, each sample is a `u16`.
    int bits = 8;
    /// It follows the three planes of YUV.
    bool has_alpha_plane = false;
    /// Each field then has rows of chroma of its own.
    bool is_interlaced = false;

    /// 0 unless its pixels are gray, RGB or RGBA.
    int channels() const;
    bool is_yuv() const { return channels() == 0; }
    bool is_planar() const { return name.starts_with('i'); }
    bool has_alpha() const { return has_alpha_plane || name == "rgba"; }
    Type type() const { return bits > 8 ? Type::u16 : Type::u8; }
    /// Empty unless `from_yuv` and `to_yuv` take it.
    std::optional<YuvFormat> yuv() const;
    /// How often the chroma of a planar format is halved along each axis.
    Size chroma_shift() const;
    /// The arrays that make a frame, in order. YUV that is not planar is one row of bytes.
    std::vector<Shape> planes() const;
    std::int64_t bytes() const;
    /// Whether the same bytes are the same picture in both.
    bool is_like(const FrameFormat& other) const;
};

/// The names of the formats of raw frames.
CLOOM_API const std::vector<std::string>& frame_format_names();

/// The matrix as `ColorTags` names it.
inline std::string matrix_tag(YuvMatrix matrix) {
    return matrix == YuvMatrix::bt601 ? "smpte170m" : matrix == YuvMatrix::bt709 ? "bt709" : "bt2020nc";
}

/// The planar format whose chroma is halved so often; empty if there is none.
std::string planar_format_name(Size chroma_shift);

}  // namespace cloom::detail::io
