#pragma once

#include "base/files.hpp"
#include "io/y4m.hpp"
#include "process/piped.hpp"

// The ffmpeg program, for video in any format but Y4M and raw frames. Its messages go to standard error.

namespace cloom::cli {

/// Whether a file that starts so is one for ffmpeg to read.
bool is_container(std::string_view start);
/// ffmpeg's name for the format that the extension stands for; empty if it is no video's.
std::string muxer_for(const std::filesystem::path& output);

/// What ffprobe says of the first video stream, such as "color_space" or "pix_fmt".
std::string probe(const std::string& input, const std::string& entry);

/// Gives the file's frames as Y4M.
std::unique_ptr<Piped> start_decoder(const std::string& input);
/// Takes Y4M, and writes it to the draft of `output`, with the sound of `original` if that is not empty.
std::unique_ptr<Piped> start_encoder(const io::FrameFormat& frames, const std::string& output,
                                     const Draft& draft, const std::string& original);

}  // namespace cloom::cli
