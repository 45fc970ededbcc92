#pragma once

#include "io/video/streams.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
}

#include <span>

// A major version of FFmpeg has structures of its own, so this folder is compiled once for each that the
// build has headers of, into a namespace such as ffmpeg59.
#define CLOOM_FFMPEG AV_JOIN(ffmpeg, LIBAVCODEC_VERSION_MAJOR)

// FFmpeg's libraries, from 5.1 on. They are opened at their first use: a usual build of them takes longer to
// load than a picture takes to process, and brings an OpenCL loader into the process that cloom did not
// choose.
namespace cloom::detail::io::CLOOM_FFMPEG {

// clang-format off
#define CLOOM_AVUTIL(X) \
    X(av_audio_fifo_alloc) X(av_audio_fifo_free) X(av_audio_fifo_read) X(av_audio_fifo_size) X(av_audio_fifo_write) \
    X(av_channel_layout_copy) X(av_channel_layout_default) X(av_dict_copy) X(av_dict_get) X(av_dict_set) \
    X(av_frame_alloc) X(av_frame_free) X(av_frame_get_buffer) X(av_frame_make_writable) X(av_get_pix_fmt_name) \
    X(av_log_set_callback) X(av_opt_find) X(av_opt_set) X(av_pix_fmt_desc_get) X(av_read_image_line2) \
    X(av_rescale_q) X(av_strerror) X(av_write_image_line2)
#define CLOOM_SWRESAMPLE(X) \
    X(swr_alloc_set_opts2) X(swr_convert) X(swr_free) X(swr_get_out_samples) X(swr_init) X(swr_next_pts)
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
#define CLOOM_AVCODEC_NEWER(X) X(avcodec_get_supported_config)
#else
#define CLOOM_AVCODEC_NEWER(X)
#endif
#define CLOOM_AVCODEC(X) \
    CLOOM_AVCODEC_NEWER(X) X(av_packet_alloc) X(av_packet_free) X(av_packet_rescale_ts) X(av_packet_unref) \
    X(avcodec_alloc_context3) X(avcodec_descriptor_get) X(avcodec_descriptor_get_by_name) X(avcodec_find_decoder) \
    X(avcodec_find_decoder_by_name) X(avcodec_find_encoder) X(avcodec_find_encoder_by_name) X(avcodec_free_context) \
    X(avcodec_get_class) X(avcodec_get_name) X(avcodec_open2) X(avcodec_parameters_copy) \
    X(avcodec_parameters_from_context) X(avcodec_parameters_to_context) X(avcodec_receive_frame) \
    X(avcodec_receive_packet) X(avcodec_send_frame) X(avcodec_send_packet)
#define CLOOM_AVFORMAT(X) \
    X(av_guess_frame_rate) X(av_guess_sample_aspect_ratio) X(av_interleaved_write_frame) X(av_read_frame) \
    X(av_write_trailer) X(avformat_alloc_context) X(avformat_alloc_output_context2) X(avformat_close_input) \
    X(avformat_find_stream_info) X(avformat_free_context) X(avformat_get_class) X(avformat_new_stream) \
    X(avformat_open_input) X(avformat_query_codec) X(avformat_write_header) X(avio_closep) X(avio_open)
// clang-format on

struct Ffmpeg {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLOOM_DECLARE(name) decltype(&::name) name;
    CLOOM_AVUTIL(CLOOM_DECLARE)
    CLOOM_SWRESAMPLE(CLOOM_DECLARE)
    CLOOM_AVCODEC(CLOOM_DECLARE)
    CLOOM_AVFORMAT(CLOOM_DECLARE)
#undef CLOOM_DECLARE
};

/// Throws if the libraries are not installed.
const Ffmpeg& av();

/// As the functions of these names in streams.hpp.
std::unique_ptr<FrameSource> open_container_source(const std::filesystem::path& path);
std::unique_ptr<FrameSink> open_container_sink(const Draft& draft, const std::string& muxer,
                                               const StreamFacts& source, const VideoWriteOptions& options);

struct FreeAv {
    void operator()(AVFrame* frame) const { av().av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av().av_packet_free(&packet); }
    void operator()(AVCodecContext* codec) const { av().avcodec_free_context(&codec); }
    void operator()(SwrContext* resampler) const { av().swr_free(&resampler); }
    void operator()(AVAudioFifo* fifo) const { av().av_audio_fifo_free(fifo); }
    void operator()(AVFormatContext* file) const;
};

template <class T>
using AvOwner = std::unique_ptr<T, FreeAv>;

template <class T>
AvOwner<T> own(T* allocated) {
    if (allocated == nullptr) throw std::bad_alloc();
    return AvOwner<T>(allocated);
}

/// Collects what FFmpeg says, on any thread, about each file or codec whose `opaque` points to it.
class AvLog {
public:
    AvLog();
    ~AvLog();
    AvLog(const AvLog&) = delete;
    AvLog& operator=(const AvLog&) = delete;

    /// The last error, which it then forgets; empty if there was none.
    std::string take_error();
    /// Whether a decoder has painted over damage.
    bool has_concealed() const;
    /// Gives a status that is no error back. Otherwise it throws `what`, and FFmpeg's reason.
    int require(int status, std::string_view what);

    static void receive(void* context, int level, const char* format, va_list arguments);

private:
    std::string error_;
    bool has_concealed_ = false;
};

/// Opens a decoder for the stream. `name` may name a decoder to prefer.
AvOwner<AVCodecContext> open_decoder(const AVStream& stream, AvLog& log, const char* name = nullptr);

/// What an encoder takes, each empty if it does not say.
struct EncoderLimits {
    explicit EncoderLimits(const AVCodec& encoder);

    std::vector<AVPixelFormat> pixel_formats;
    std::vector<AVRational> frame_rates;
    std::vector<AVSampleFormat> sample_formats;
    std::vector<int> sample_rates;
    std::vector<AVChannelLayout> channel_layouts;
};

/// The stream's display matrix; null if it has none.
const std::int32_t* display_matrix(const AVStream& stream);
FieldOrder fields_of(const AVFrame& frame);
void set_fields(AVFrame& frame, FieldOrder fields);

}  // namespace cloom::detail::io::CLOOM_FFMPEG
