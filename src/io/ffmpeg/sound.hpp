#pragma once

#include "io/ffmpeg/demuxer.hpp"
#include "io/ffmpeg/muxer.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {

/// Carries each stream of sound from a file into a container: as it is if the container holds it, and else
/// encoded anew.
class Sound {
public:
    /// Adds the streams, so the container must not have started.
    Sound(Demuxer& source, Muxer& target);
    ~Sound();
    Sound(const Sound&) = delete;
    Sound& operator=(const Sound&) = delete;

    void write_until(double time);
    void finish();

private:
    class Track;

    Demuxer& source_;
    std::map<int, std::unique_ptr<Track>> tracks_;
    /// It has been read, but is not due.
    AVPacket* waiting_ = nullptr;
};

}  // namespace cloom::detail::io::CLOOM_FFMPEG
