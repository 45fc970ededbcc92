#pragma once

#include "io/codecs.hpp"

#include <cloom/ops.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cloom::detail::io {

inline constexpr std::string_view y4m_magic = "YUV4MPEG2";
inline constexpr std::size_t longest_y4m_line = 4096;

/// How the bytes of a frame lie.
struct CLOOM_API FrameFormat {
    /// A format of `from_yuv`, or "gray", "rgb" or "rgba". Any other can only be copied.
    std::string name;
    Size size = 0;
    YuvMatrix matrix = YuvMatrix::bt601;
    YuvRange range = YuvRange::limited;

    /// 0 unless its pixels are gray, RGB or RGBA.
    int channels() const;
    std::optional<YuvFormat> yuv() const;
    /// Throws for a name that it does not know.
    std::int64_t bytes() const;
};

/// The names that operators can read and write.
CLOOM_API const std::vector<std::string>& frame_format_names();

struct Y4mHeader {
    FrameFormat frames;
    /// Its fields but for the size and the colours, such as " F25:1 Ip A1:1".
    std::string others;
    /// The tag for its colours, such as "420mpeg2".
    std::string colours;
};

/// Reads the first line of a stream, without its end.
CLOOM_API Y4mHeader parse_y4m_header(std::string_view line);
/// The first line for such frames, of a stream that is otherwise like `model`.
CLOOM_API std::string y4m_header_for(const FrameFormat& frames, const Y4mHeader& model);

}  // namespace cloom::detail::io
