#include "base/fail.hpp"
#include "io/video/streams.hpp"

#include <fmt/ranges.h>

namespace cloom::detail::io {

// The build defines CLOOM_FFMPEGS as a call of X for each namespace of src/io/ffmpeg, with the newest first.
#define X(version)           \
    namespace version {      \
    Containers containers(); \
    }
CLOOM_FFMPEGS
#undef X

namespace {

Containers open_newest_ffmpeg() {
#define X(version) version::containers,
    const std::vector<Containers (*)()> versions{CLOOM_FFMPEGS};
#undef X
    if (versions.empty()) lacks("FFmpeg, which any video but Y4M needs", "libavformat-dev", "ffmpeg");
    std::vector<std::string> reasons;
    for (const auto open : versions) {
        try {
            return open();
        } catch (const Error& error) {
            reasons.emplace_back(error.what());
        }
    }
    fail("{}; install ffmpeg, or use Y4M, which needs none", fmt::join(reasons, "; "));
}

const Containers& installed_ffmpeg() {
    static const Containers newest = open_newest_ffmpeg();
    return newest;
}

}  // namespace

std::unique_ptr<FrameSource> open_container_source(const std::filesystem::path& path) {
    return installed_ffmpeg().open_source(path);
}

std::unique_ptr<FrameSink> open_container_sink(const Draft& draft, const std::string& muxer,
                                               const StreamFacts& source, const VideoWriteOptions& options) {
    return installed_ffmpeg().open_sink(draft, muxer, source, options);
}

}  // namespace cloom::detail::io
