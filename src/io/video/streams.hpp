#pragma once

#include "base/files.hpp"
#include "io/video/y4m.hpp"

#include <cloom/error.hpp>
#include <cloom/video.hpp>

// Where the samples of frames come from and go to. Messages give the cause alone; the caller adds the file's
// name.
namespace cloom::detail::io {

inline constexpr double usual_rate = 25;

enum class FieldOrder { progressive, top_first, bottom_first };

/// What a video says of itself.
struct StreamFacts {
    /// `none` is the source of a video that is like no other.
    enum class Kind { none, raw, y4m, container };

    Kind kind = Kind::none;
    /// As in `FileInfo`.
    std::string format = {};
    FrameFormat frames = {"rgb"};
    ColorTags color = {};
    /// About how many frames come in a second.
    double rate = usual_rate;
    /// The seconds in which its times are counted; 0 if they are counted in frames.
    double tick = 0;
    double pixel_aspect = 0;
    FieldOrder fields = FieldOrder::progressive;
    /// As in EXIF.
    int orientation = 1;
    /// Where chroma lies among the pixels, as FFmpeg's code; 0 if it does not say.
    int chroma_location = 0;
    /// The first line of a Y4M stream, as it came.
    std::string y4m_line = {};
    /// The file of a container.
    std::filesystem::path path = {};

    /// The planar YUV that keeps its chroma.
    std::string planar_format() const;
};

/// What only the whole of a video shows.
struct Timing {
    /// 0 for a pipe.
    std::int64_t frames = 0;
    double average_rate = usual_rate;
    bool is_constant = true;
};

class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// Moves on to the next frame, if there is one, and gives its time. Each of its planes must then be read,
    /// in order.
    virtual std::optional<double> next() = 0;
    virtual void read_plane(std::size_t index, const View& target) = 0;
    /// Of this frame. It may change within a container.
    virtual FrameFormat format() const { return facts.frames; }
    /// The line before this frame of a Y4M stream.
    virtual std::string_view y4m_line() const { return "FRAME\n"; }
    /// It leaves the source where it is.
    virtual Timing measure() const = 0;

    StreamFacts facts;
};

/// The pictures that a sink is to hold.
struct Content {
    Size size = 0;
    int channels = 3;
    bool is_deep = false;
};

class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// The format in which it would store such pictures. Throws if it has none.
    virtual FrameFormat format_for(const Content& content) = 0;
    /// Whether it would store the source's samples as they are.
    virtual bool can_copy() = 0;
    /// `video` has the frames of `format_for`, or the source's. It has a `y4m_line` only in the second case.
    virtual void start(const StreamFacts& video, const std::function<Timing()>& measure) = 0;

    virtual void start_frame(double time, std::string_view y4m_line) = 0;
    virtual void write_plane(std::size_t index, const ConstView& plane) = 0;
    virtual void end_frame() = 0;
    /// Sound that outlasts the frames is kept only if they were all that the source has.
    virtual void finish(bool source_has_ended) = 0;
};

/// The program that read the pipe wants no more.
class CLOOM_API PipeClosed : public Error {
public:
    using Error::Error;
};

/// Y4M, or raw frames if the options say so.
std::unique_ptr<FrameSource> open_plain_source(const std::filesystem::path& path,
                                               const VideoReadOptions& options);
/// `raw_format` is empty for Y4M; an empty string leaves the raw format to the source.
std::unique_ptr<FrameSink> open_plain_sink(std::FILE* file, const StreamFacts& source,
                                           std::optional<std::string> raw_format);

/// Through the newest FFmpeg that is installed, of those that the build knows.
std::unique_ptr<FrameSource> open_container_source(const std::filesystem::path& path);
std::unique_ptr<FrameSink> open_container_sink(const Draft& draft, const std::string& muxer,
                                               const StreamFacts& source, const VideoWriteOptions& options);

/// Those two, for one version of FFmpeg.
struct Containers {
    decltype(&open_container_source) open_source;
    decltype(&open_container_sink) open_sink;
};

}  // namespace cloom::detail::io
