#include "io/ffmpeg/encoder_choice.hpp"

#include "base/fail.hpp"
#include "base/shape.hpp"
#include "io/ffmpeg/pixel_formats.hpp"
#include "io/ffmpeg/sound.hpp"
#include "io/metadata/metadata.hpp"
#include "io/video/conversion.hpp"
#include "io/video/ratio.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {
namespace {

/// MPEG's older codecs store no larger terms.
AVRational short_ratio(double number) {
    const Ratio terms = nearest_ratio(number, 65535);
    return {std::max(terms.numerator, 1), terms.denominator};
}

/// The encoder sees frames at a constant rate, since it spends its bits by their times and some take no
/// other. The packets then get the frames' own times.
class ContainerSink : public FrameSink {
public:
    ContainerSink(const Draft& draft, const std::string& muxer, const StreamFacts& source,
                  VideoWriteOptions options)
        : source_(source), options_(std::move(options)), muxer_(muxer, draft) {
        if (!options_.codec.empty()) video_encoder_named(options_.codec);
    }

    FrameFormat format_for(const Content& content) override {
        return (choice_ = choose_encoder(muxer_, content, source_, options_)).frames;
    }

    bool can_copy() override {
        const FrameFormat& stored = source_.frames;
        if (source_.kind == StreamFacts::Kind::raw ||
            (stored.has_alpha() && source_.kind != StreamFacts::Kind::container))
            return false;
        const FrameFormat frames = format_for(content_of(stored, true));
        return frames.is_like(stored);
    }

    void start(const StreamFacts& video, const std::function<Timing()>& measure) override {
        set_up_encoder(video);
        stream_ = &muxer_.add_stream(*encoder_);
        stream_->sample_aspect_ratio = encoder_->sample_aspect_ratio;
        stream_->avg_frame_rate = short_ratio(video.rate);
        stream_->time_base = time_base_for(video, measure);
        // Apple's players take H.265 under this name alone.
        if (encoder_->codec_id == AV_CODEC_ID_HEVC && (muxer_.name() == "mp4" || muxer_.name() == "mov"))
            stream_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
        if (source_.kind == StreamFacts::Kind::container && (options_.audio || options_.keep_metadata))
            original_.emplace(source_.path);
        if (original_ && options_.keep_metadata)
            av().av_dict_copy(&muxer_.file()->metadata, original_->file()->metadata, 0);
        if (original_ && options_.audio) sound_.emplace(*original_, muxer_);
        muxer_.start();
        period_ = std::max(std::llround(1 / video.rate / av_q2d(stream_->time_base)), 1LL);
        set_up_frame(video);
    }

    void start_frame(double time, std::string_view) override {
        muxer_.log.require(av().av_frame_make_writable(frame_.get()), "the encoder failed");
        frame_->pts = std::ssize(times_);
        const std::int64_t ticks = std::llround(time / av_q2d(stream_->time_base));
        times_.push_back(times_.empty() ? ticks : std::max(ticks, times_.back() + 1));
    }

    void write_plane(std::size_t index, const ConstView& plane) override {
        write_frame_plane(plane, index, *frame_);
    }
    void end_frame() override { encode(frame_.get()); }

    void finish(bool source_has_ended) override {
        encode(nullptr);
        if (sound_) {
            sound_->write_until(source_has_ended ? HUGE_VAL : seconds(time_of(std::ssize(times_))));
            sound_->finish();
        }
        muxer_.finish();
    }

private:
    AVRational time_base_for(const StreamFacts& video, const std::function<Timing()>& measure) const {
        // AVI has no times. It has a slot for each tick, and leaves those empty that no frame starts in.
        constexpr int uneven_avi_ticks = 600, fewest_ticks = 10000;
        if (muxer_.name() == "avi") {
            const Timing timing = measure();
            return timing.is_constant ? av_inv_q(short_ratio(timing.average_rate))
                                      : AVRational{1, uneven_avi_ticks};
        }
        const int ticks = video.tick > 0 && options_.rate == 0
                              ? nearest_ratio(1 / video.tick, INT32_MAX).numerator
                              : short_ratio(video.rate).num;
        return {1, round_up(fewest_ticks, std::clamp(ticks, 1, 10000000))};
    }

    void set_up_encoder(const StreamFacts& video) {
        encoder_ = muxer_.new_encoder(*choice_.encoder);
        AVCodecContext& encoder = *encoder_;
        encoder.width = video.frames.size.width;
        encoder.height = video.frames.size.height;
        encoder.pix_fmt = choice_.pixel_format;
        const std::vector<AVRational> rates = EncoderLimits(*choice_.encoder).frame_rates;
        encoder.framerate =
            rates.empty() ? short_ratio(video.rate) : std::ranges::min(rates, {}, [&](AVRational each) {
                return std::abs(av_q2d(each) - video.rate);
            });
        encoder.time_base = av_inv_q(encoder.framerate);
        if (video.pixel_aspect > 0) encoder.sample_aspect_ratio = short_ratio(video.pixel_aspect);
        const ColorCodes codes(video.color);
        encoder.colorspace = static_cast<AVColorSpace>(codes.matrix);
        encoder.color_primaries = static_cast<AVColorPrimaries>(codes.primaries);
        encoder.color_trc = static_cast<AVColorTransferCharacteristic>(codes.transfer);
        if (!video.color.range.empty())
            encoder.color_range = video.color.range == "full" ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        if (video.frames.name == source_.frames.name)
            encoder.chroma_sample_location = static_cast<AVChromaLocation>(video.chroma_location);
        encoder.field_order = video.fields == FieldOrder::progressive ? AV_FIELD_PROGRESSIVE
                              : video.fields == FieldOrder::top_first ? AV_FIELD_TT
                                                                      : AV_FIELD_BB;
        if (video.frames.is_interlaced)
            encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
        set_quality(encoder, options_.quality);
        // It prints to standard error by itself.
        if (std::string_view(choice_.encoder->name) == "libx265")
            av().av_opt_set(encoder.priv_data, "x265-params", "log-level=none", 0);
    }

    void set_up_frame(const StreamFacts& video) {
        AVFrame& frame = *frame_;
        frame.width = encoder_->width;
        frame.height = encoder_->height;
        frame.format = encoder_->pix_fmt;
        frame.sample_aspect_ratio = encoder_->sample_aspect_ratio;
        frame.colorspace = encoder_->colorspace;
        frame.color_primaries = encoder_->color_primaries;
        frame.color_trc = encoder_->color_trc;
        frame.color_range = encoder_->color_range;
        frame.quality = encoder_->global_quality;
        set_fields(frame, video.fields);
        muxer_.log.require(av().av_frame_get_buffer(&frame, 0), "the encoder failed");
    }

    /// An encoder that reorders frames has the first decoded before any is shown.
    std::int64_t time_of(std::int64_t index) const {
        if (times_.empty()) return 0;
        const std::int64_t known = std::clamp<std::int64_t>(index, 0, std::ssize(times_) - 1);
        return times_[static_cast<std::size_t>(known)] + (index - known) * period_;
    }

    double seconds(std::int64_t ticks) const {
        return static_cast<double>(ticks) * av_q2d(stream_->time_base);
    }

    void encode(const AVFrame* frame) {
        muxer_.encode(*encoder_, frame, [&](AVPacket& packet) {
            packet.duration = time_of(packet.pts + 1) - time_of(packet.pts);
            const std::int64_t decoded = packet.dts =
                time_of(packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts);
            packet.pts = time_of(packet.pts);
            muxer_.write(packet, stream_->time_base, *stream_);
            if (sound_) sound_->write_until(seconds(decoded));
        });
    }

    const StreamFacts& source_;
    VideoWriteOptions options_;
    Muxer muxer_;
    EncoderChoice choice_;
    AvOwner<AVCodecContext> encoder_;
    AvOwner<AVFrame> frame_ = own(av().av_frame_alloc());
    AVStream* stream_ = nullptr;
    std::optional<Demuxer> original_;
    std::optional<Sound> sound_;
    /// Of each frame, and from one to the next, in the stream's time base.
    std::vector<std::int64_t> times_;
    std::int64_t period_ = 1;
};

}  // namespace

std::unique_ptr<FrameSink> open_container_sink(const Draft& draft, const std::string& muxer,
                                               const StreamFacts& source, const VideoWriteOptions& options) {
    return std::make_unique<ContainerSink>(draft, muxer, source, options);
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
