#pragma once

#include "io/video/frames.hpp"

namespace cloom::detail::io {

inline constexpr std::string_view y4m_magic = "YUV4MPEG2";
inline constexpr std::size_t longest_y4m_line = 4096;

struct Y4mHeader {
    FrameFormat frames;
    /// Its fields but for the size and the colours, such as "F25:1", "Ip" and "A1:1".
    std::vector<std::string> others = {};
    /// The tag for its colours, such as "420mpeg2".
    std::string colours = "420jpeg";
    bool states_range = false;

    /// What follows the letter in the field that starts with it; empty if there is none.
    std::string field(char letter) const;
    void set_field(char letter, const std::string& value);
    /// The same for a fraction, which is 0 if there is none. To set what it says already changes nothing.
    double ratio(char letter) const;
    void set_ratio(char letter, double value);
};

/// Reads the first line of a stream, without its end.
CLOOM_API Y4mHeader parse_y4m_header(std::string_view line);
/// The first line for such frames, of a stream that is otherwise like `model`.
CLOOM_API std::string y4m_header_for(const FrameFormat& frames, const Y4mHeader& model);

}  // namespace cloom::detail::io
