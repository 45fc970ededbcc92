#pragma once

#include <cloom/io.hpp>
#include <cloom/ops.hpp>

#include <memory>

// Video in files and pipes. Y4M and raw frames need no library; any other format needs FFmpeg's. From its
// first use on, FFmpeg's messages go into cloom's errors, and no longer to standard error.
//
//     VideoReader reader("in.mp4");
//     VideoWriter writer("out.mp4", {.like = &reader});
//     while (const auto frame = reader.read()) writer.write(negate(frame->image), frame->time);
//     writer.close();
namespace cloom {

namespace detail::io {
class FrameReader;
class FrameWriter;
}  // namespace detail::io

/// How a video is read.
struct VideoReadOptions {
    /// The default device if empty.
    std::optional<Device> device = {};
    std::int64_t max_pixels = LoadOptions().max_pixels;
    /// Gives more than 8 bits as `u16`, scaled to its white, and alpha as a fourth channel.
    bool native = false;
    /// If not 0, frames are dropped or repeated to come at this rate. Raw frames have it, or else 25.
    double rate = 0;
    /// For frames with no header, a format of `from_yuv`, or "gray", "rgb" or "rgba"; and their size.
    std::string raw = {};
    Size size = 0;
    /// In place of what the video says.
    std::optional<YuvMatrix> matrix = {};
    std::optional<YuvRange> range = {};
};

/// One picture of a video.
struct Frame {
    /// Upright, in gray, RGB or RGBA.
    Image image;
    /// When it is shown, in seconds.
    double time = 0;
};

/// Reads the frames of a video file or a pipe. Use it from one thread at a time.
class CLOOM_API VideoReader {
public:
    /// Opens a file, or standard input for "-".
    explicit VideoReader(const std::filesystem::path& path, const VideoReadOptions& options = {});
    VideoReader(VideoReader&&) noexcept = default;
    VideoReader& operator=(VideoReader&&) noexcept = default;

    /// The next frame, or nothing at the end. A video that is cut short or damaged gives its whole frames,
    /// and then throws.
    std::optional<Frame> read();
    /// Describes the video. To count the frames, it reads through the file, but decodes nothing.
    FileInfo info() const;
    /// A sentence on what is dropped without `native`; empty if nothing is.
    std::string notice() const;

private:
    friend class VideoWriter;
    std::shared_ptr<detail::io::FrameReader> reader_;
};

/// How a video is written.
struct VideoWriteOptions {
    /// The video whose rate, colour tags, subsampling, depth, pixel aspect, fields and sound carry over.
    const VideoReader* like = nullptr;
    /// For frames that come without a time, and for formats that hold none. If 0, that of `like`, or 25.
    double rate = 0;
    /// For "-", .yuv and .raw: "y4m", or a format as for `VideoReadOptions::raw`.
    std::string format = {};
    /// FFmpeg's name for a codec or an encoder. If empty, cloom chooses one that holds the frames.
    std::string codec = {};
    /// 1 to 100; the encoder's default if empty.
    std::optional<int> quality = {};
    /// Whether the sound of `like` is carried over, and its tags, such as its date and place.
    bool audio = true;
    bool keep_metadata = false;
};

/// Writes the format that the extension names. The file appears with `close`, or not at all. Use it from one
/// thread at a time.
class CLOOM_API VideoWriter {
public:
    /// Starts a file, or standard output for "-".
    explicit VideoWriter(const std::filesystem::path& path, const VideoWriteOptions& options = {});
    VideoWriter(VideoWriter&&) noexcept;
    VideoWriter& operator=(VideoWriter&&) noexcept;
    ~VideoWriter();

    /// Queues a frame of `u8` or `u16`, to be shown at `time`, or else one period after the last. It is
    /// encoded on another thread, so a later call may throw for it.
    void write(const Image& image, std::optional<double> time = {});
    /// Writes the frames that are left, and puts the file in its place.
    void close();
    /// After the first frame, a sentence on what the format drops; empty if nothing.
    std::string notice() const;

private:
    std::unique_ptr<detail::io::FrameWriter> writer_;
};

}  // namespace cloom
