#pragma once

#include "io/ffmpeg/muxer.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {

struct EncoderChoice {
    const AVCodec* encoder = nullptr;
    AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
    FrameFormat frames = {};
};

/// The encoder for a codec or by its own name. Throws if there is none.
const AVCodec& video_encoder_named(const std::string& name);

/// The encoder and the samples that keep most of such pictures, among those that suit the container and the
/// options. Throws if none holds their alpha or their depth.
EncoderChoice choose_encoder(const Muxer& muxer, const Content& content, const StreamFacts& source,
                             const VideoWriteOptions& options);

/// Sets the encoder's own measure of quality.
void set_quality(AVCodecContext& encoder, std::optional<int> quality);

}  // namespace cloom::detail::io::CLOOM_FFMPEG
