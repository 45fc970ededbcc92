#pragma once

#include "detail/grid.hpp"
#include "io/pixels.hpp"
#include "io/video/streams.hpp"

#include <cloom/stream.hpp>

#include <atomic>
#include <list>

namespace cloom::detail::io {

/// Whether it is a video by its content, and no still picture. A pipe cannot be looked into, so its name must
/// say.
CLOOM_API bool is_video_file(const std::filesystem::path& path);

/// Changes the pixel aspect and the field order.
void follow_grid(StreamFacts& video, const GridChange& change);

/// Throws unless it is 0 or a rate that videos can have.
void check_rate(double rate);

/// What stands behind `VideoReader`. Its errors name the file.
class CLOOM_API FrameReader {
public:
    FrameReader(const std::filesystem::path& path, const VideoReadOptions& options);

    /// They describe the frames as `read` gives them, but for `frames`, which says how they are stored.
    const StreamFacts& facts() const { return facts_; }
    Timing timing() const;
    FileInfo info() const;
    std::string notice() const;

    /// Makes the devices take turns at the frames, from the next one on.
    void deal_frames_to(const std::vector<Device>& devices);

    std::optional<Frame> read();
    bool has_ended() const { return has_ended_; }

    /// Whether the stored samples can stand for the frames.
    bool can_be_copied() const;
    /// In place of `read`, it reads the next frame's samples into the planes. A frame that is not stored as
    /// the first was comes as a picture.
    struct Stored {
        double time;
        std::string_view y4m_line;
        std::optional<Image> picture = {};
    };
    std::optional<Stored> read_stored(std::span<HostPicture> planes);

private:
    /// Puts the file's name before an error. After one, it throws that again.
    void naming(const std::function<void()>& action);
    /// Raw RGBA was asked for by name.
    bool is_native() const { return options_.native || facts_.kind == StreamFacts::Kind::raw; }
    bool resamples() const { return options_.rate > 0 && facts_.kind != StreamFacts::Kind::raw; }
    std::vector<std::string> what_is_dropped() const;
    FrameFormat overruled(FrameFormat frames) const;
    Image picture();
    std::optional<Frame> resample();

    std::filesystem::path path_;
    VideoReadOptions options_;
    std::unique_ptr<FrameSource> source_;
    StreamFacts facts_;
    /// That of the next frame is first. A plain copy needs no device, and has none.
    std::list<Stream> streams_;
    std::exception_ptr error_;
    std::atomic<bool> has_ended_ = false;

    // For a constant rate.
    std::optional<Frame> shown_;
    std::optional<double> next_time_;
    double first_time_ = 0;
    std::int64_t frames_given_ = 0;
};

}  // namespace cloom::detail::io
