#pragma once

#include "video/reader.hpp"

namespace cloom::cli {

/// The program that read standard output wants no more.
struct ReaderHasLeft : std::exception {};

/// Where frames go: standard output, a Y4M or raw file, or ffmpeg. A file appears with `finish`, or not at
/// all.
class FrameWriter {
public:
    FrameWriter(const std::string& output, const std::string& input, const FrameReader& source,
                const Options& options);

    /// Whether the name is one that it can write.
    static bool takes(const std::string& output);

    /// Whether the source's bytes are already what it would write.
    bool can_copy() const;
    /// Starts a stream of the source's own frames.
    void start_copy();
    /// The arrays whose bytes make the frame. The first call starts the stream.
    std::vector<Image> encode(const Image& result);

    void start_frame(std::string_view y4m_line = "FRAME\n");
    void write(const ConstView& part);
    void end_frame();
    void finish();

private:
    io::FrameFormat format_for(const Image& result) const;
    void start(const io::FrameFormat& frames, const std::string& y4m_line);

    std::string output_;
    std::string input_;
    const FrameReader& source_;
    bool is_raw_;
    /// The frames' format, if --format names one.
    std::string asked_;
    std::optional<io::FrameFormat> frames_;
    std::optional<Draft> draft_;
    std::unique_ptr<Piped> encoder_;
    std::FILE* target_ = stdout;
};

}  // namespace cloom::cli
