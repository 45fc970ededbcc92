#pragma once

#include "io/video/reader.hpp"

#include <deque>
#include <future>

namespace cloom::detail::io {

/// Whether the name is one that a video can have.
CLOOM_API bool names_video(const std::filesystem::path& path);

/// What stands behind `VideoWriter`. Its errors name the file.
class CLOOM_API FrameWriter {
public:
    /// `source` may be null. It takes the place of `options.like`.
    FrameWriter(const std::filesystem::path& path, const VideoWriteOptions& options,
                std::shared_ptr<const FrameReader> source);

    /// This thread queues the frame's work, and another writes it.
    void write(const Image& picture, std::optional<double> time, const EvaluateOptions& evaluation = {});

    /// Whether the source's samples can be written as they are stored, with no device.
    bool can_copy();
    /// Starts such a copy, and then writes a frame of it.
    void start_copy();
    void copy(const FrameReader::Stored& frame, std::span<HostPicture> planes);

    /// Writes all that is left. After it, little can keep `commit` from working.
    void finish();
    void commit();
    const std::string& notice() const { return notice_; }

private:
    /// Puts the file's name before an error. After one, it throws that again, so that no file lacks a frame.
    void naming(const std::function<void()>& action);
    void start(const FrameFormat& frames, const GridChange& change, bool is_copy);
    /// Until no more than so many frames are on their way.
    void wait(std::size_t frames_left = 0);

    std::filesystem::path path_;
    /// Raw frames or Y4M, and no container.
    bool is_plain_ = false;
    std::shared_ptr<const FrameReader> source_;
    StreamFacts source_facts_;
    double asked_rate_;
    std::optional<Draft> draft_;
    std::unique_ptr<FrameSink> sink_;
    /// Both are set by the first frame.
    std::optional<StreamFacts> video_;
    Content content_;
    std::optional<double> last_time_;
    std::string notice_;
    std::exception_ptr error_;
    /// One for each device that a frame has come from.
    std::list<std::pair<Device, Stream>> streams_;
    // The oldest is first. They come last, so that they end before what they use goes.
    std::deque<std::shared_future<void>> writing_;
};

}  // namespace cloom::detail::io
