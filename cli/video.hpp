#pragma once

#include "job.hpp"

#include <cloom/video.hpp>

namespace cloom::cli {

/// Whether the input is a stream of frames: standard input, raw frames, or a video file.
bool is_video(const std::string& input, const Options& options);

VideoReadOptions video_reading(const Options& options);

Image first_frame(const std::string& input, const Options& options);

void run_video(const Job& job, const std::string& input, const Options& options);

}  // namespace cloom::cli
