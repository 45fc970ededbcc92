#include "io/ffmpeg/muxer.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <map>

namespace cloom::detail::io::CLOOM_FFMPEG {

Muxer::Muxer(const std::string& name, const Draft& draft)
    : draft_(draft), packet_(own(av().av_packet_alloc())) {
    AVFormatContext* file = nullptr;
    log.require(av().avformat_alloc_output_context2(&file, nullptr, name.c_str(), nullptr),
                fmt::format("this FFmpeg does not write {}", name));
    file_.reset(file);
    file->opaque = &log;
    // How long before its time a packet of a transport stream may come, as the ffmpeg program has it.
    file->max_delay = 7 * AV_TIME_BASE / 10;
}

bool Muxer::holds(AVCodecID codec) const {
    // FFmpeg does not say for all formats, and puts into others what no player looks for there.
    static const std::map<std::string_view, std::string_view> codecs{
        {"mp4", "h264 hevc av1 vp9 mpeg4 mpeg2video mjpeg aac mp3 ac3 eac3 alac opus"},
        {"webm", "vp8 vp9 av1 opus vorbis"},
        {"mpegts", "h264 hevc mpeg4 mpeg2video mpeg1video aac mp2 mp3 ac3 eac3 dts opus"}};
    static const std::map<std::string_view, std::string_view> sounds{
        {"mov",
         "aac mp3 ac3 eac3 alac pcm_u8 pcm_s16le pcm_s16be pcm_s24le pcm_s24be pcm_s32le pcm_s32be pcm_f32le "
         "pcm_f32be"},
        {"avi", "mp2 mp3 ac3 pcm_u8 pcm_s16le pcm_s24le pcm_s32le pcm_f32le"}};
    const bool is_sound = codec >= AV_CODEC_ID_FIRST_AUDIO;
    const auto& listed = is_sound && sounds.contains(name()) ? sounds : codecs;
    if (listed.contains(name()))
        return find_word(listed.at(name()), av().avcodec_get_name(codec)) != std::string_view::npos;
    // Matroska takes any picture that AVI does, without saying so.
    return (!is_sound && name() == "matroska") ||
           av().avformat_query_codec(file_->oformat, codec, FF_COMPLIANCE_NORMAL) == 1;
}

AvOwner<AVCodecContext> Muxer::new_encoder(const AVCodec& codec) {
    auto encoder = own(av().avcodec_alloc_context3(&codec));
    encoder->opaque = &log;
    encoder->thread_count = 0;
    if ((file_->oformat->flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return encoder;
}

AVStream& Muxer::new_stream(AVRational time_base) {
    AVStream* stream = av().avformat_new_stream(file(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    stream->time_base = time_base;
    last_times_.push_back(AV_NOPTS_VALUE);
    return *stream;
}

AVStream& Muxer::add_stream(AVCodecContext& encoder) {
    const std::string what = fmt::format("the encoder {} does not start", encoder.codec->name);
    log.require(av().avcodec_open2(&encoder, nullptr, nullptr), what);
    AVStream& stream = new_stream(encoder.time_base);
    log.require(av().avcodec_parameters_from_context(stream.codecpar, &encoder), what);
    return stream;
}

AVStream& Muxer::add_stream(const AVCodecParameters& parameters, AVRational time_base) {
    AVStream& stream = new_stream(time_base);
    log.require(av().avcodec_parameters_copy(stream.codecpar, &parameters), "a stream cannot be copied");
    stream.codecpar->codec_tag = 0;
    return stream;
}

void Muxer::start() {
    log.require(av().avio_open(&file_->pb, ("file:" + draft_.address().string()).c_str(), AVIO_FLAG_WRITE),
                "FFmpeg cannot open it");
    log.require(av().avformat_write_header(file(), nullptr), "the container does not take its streams");
}

void Muxer::write(AVPacket& packet, AVRational time_base, const AVStream& stream) {
    av().av_packet_rescale_ts(&packet, time_base, stream.time_base);
    // Rounding may give two packets one time, which containers refuse.
    if (std::int64_t& last = last_times_.at(stream.index); packet.dts != AV_NOPTS_VALUE) {
        last = packet.dts = std::max(packet.dts, last + 1);
        if (packet.pts != AV_NOPTS_VALUE) packet.pts = std::max(packet.pts, packet.dts);
    }
    packet.stream_index = stream.index;
    packet.pos = -1;
    log.require(av().av_interleaved_write_frame(file(), &packet), "FFmpeg failed");
}

void Muxer::encode(AVCodecContext& encoder, const AVFrame* frame,
                   const std::function<void(AVPacket&)>& take) {
    log.require(av().avcodec_send_frame(&encoder, frame), "the encoder failed");
    for (int status = 0; (status = av().avcodec_receive_packet(&encoder, packet_.get())) != AVERROR(EAGAIN) &&
                         status != AVERROR_EOF;) {
        log.require(status, "the encoder failed");
        take(*packet_);
    }
}

void Muxer::finish() {
    log.take_error();
    log.require(av().av_write_trailer(file()), "FFmpeg failed");
    log.require(av().avio_closep(&file_->pb), "FFmpeg failed");
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
