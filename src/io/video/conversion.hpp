#pragma once

#include "io/video/streams.hpp"

#include <cloom/stream.hpp>

// Between the planes that a video stores and the pictures that operators see.
namespace cloom::detail::io {

/// What `upload_picture` makes of such frames.
Content content_of(const FrameFormat& frames, bool native);

/// Reads the source's frame, which lies as `frames` says.
Image upload_picture(FrameSource& source, const FrameFormat& frames, bool native, Stream& stream);

/// The arrays from which `write_plane` makes the planes. Plain frames, raw or in Y4M, have the bytes of
/// `to_yuv`, whose 4:2:0 takes the colour of each block's first pixel. A container gets the block's mean.
std::vector<Image> planes_of(const Image& picture, const FrameFormat& frames, bool is_plain);
void write_plane(FrameSink& sink, const FrameFormat& frames, std::size_t index, const ConstView& array);

}  // namespace cloom::detail::io
