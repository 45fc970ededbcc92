#pragma once

#include "io/ffmpeg/library.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {

/// A container that is being written.
class Muxer {
public:
    /// `name` is FFmpeg's for the format.
    Muxer(const std::string& name, const Draft& draft);

    AVFormatContext* file() const { return file_.get(); }
    std::string_view name() const { return file_->oformat->name; }
    /// Whether the format is one in which players expect the codec.
    bool holds(AVCodecID codec) const;

    /// An encoder's settings, to be changed and then given to `add_stream`.
    AvOwner<AVCodecContext> new_encoder(const AVCodec& codec);
    /// Opens the encoder.
    AVStream& add_stream(AVCodecContext& encoder);
    /// For packets that are copied.
    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base);

    /// After it, the streams have the time base that the format gave them.
    void start();
    /// Takes the packet, whose times are counted in `time_base`.
    void write(AVPacket& packet, AVRational time_base, const AVStream& stream);
    /// Encodes a frame, or with null what the encoder has held back, and lets `take` have each packet.
    void encode(AVCodecContext& encoder, const AVFrame* frame, const std::function<void(AVPacket&)>& take);
    void finish();

    AvLog log;

private:
    AVStream& new_stream(AVRational time_base);

    const Draft& draft_;
    AvOwner<AVFormatContext> file_;
    AvOwner<AVPacket> packet_;
    std::vector<std::int64_t> last_times_;
};

}  // namespace cloom::detail::io::CLOOM_FFMPEG
