#pragma once

#include "commands.hpp"
#include "video/ffmpeg.hpp"

#include <cloom/stream.hpp>

namespace cloom::cli {

/// The frames of an input. Its errors name the input.
class FrameReader {
public:
    FrameReader(const std::string& input, const Options& options);

    const io::Y4mHeader& header() const { return header_; }
    bool is_raw() const { return first_line_.empty(); }
    bool is_decoded() const { return decoder_ != nullptr; }
    /// The lines of a Y4M stream as they came: the first, and the one before this frame.
    const std::string& first_line() const { return first_line_; }
    const std::string& frame_line() const { return frame_line_; }

    /// Moves on to the next frame, if there is one. It must then be taken with `read` or `upload`.
    bool next();
    void read(const View& target);
    /// The frame as operators see it.
    Image upload(Stream& stream);

private:
    void open(const Options& options);
    std::string read_line();
    [[noreturn]] void cut_short() const;

    std::string input_;
    std::unique_ptr<Piped> decoder_;
    File file_;
    std::FILE* source_ = stdin;
    io::Y4mHeader header_;
    std::string first_line_;
    std::string frame_line_;
    std::int64_t frames_ = 0;
};

}  // namespace cloom::cli
