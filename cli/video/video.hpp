#pragma once

#include "job.hpp"

namespace cloom::cli {

/// Whether the input is a stream of frames: standard input, raw frames, Y4M, or a file for ffmpeg.
bool is_video(const std::string& input, const Options& options);

Image first_frame(const std::string& input, const Options& options);

void run_video(const Job& job, const std::string& input, const Options& options);

}  // namespace cloom::cli
