#pragma once

#include "io/ffmpeg/library.hpp"

// Between FFmpeg's many layouts of samples and cloom's few. No sample changes its value, but for those of
// fewer than 8 bits.
namespace cloom::detail::io::CLOOM_FFMPEG {

/// The layout that holds such samples, with no size; empty if none does.
std::optional<FrameFormat> layout_for(AVPixelFormat format);
/// Whether `write_frame_plane` can make it.
bool is_writable(AVPixelFormat format);

void read_frame_plane(const AVFrame& frame, std::size_t index, const View& target);
/// The planes must come in order.
void write_frame_plane(const ConstView& plane, std::size_t index, AVFrame& frame);

}  // namespace cloom::detail::io::CLOOM_FFMPEG
