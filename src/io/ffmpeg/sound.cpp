#include "io/ffmpeg/sound.hpp"

#include "base/fail.hpp"

namespace cloom::detail::io::CLOOM_FFMPEG {

class Sound::Track {
public:
    Track(const AVStream& source, Muxer& muxer, bool copies) : source_(source), muxer_(muxer) {
        if (!copies) set_up_encoder();
        target_ =
            copies ? &muxer.add_stream(*source.codecpar, source.time_base) : &muxer.add_stream(*encoder_);
        target_->disposition = source.disposition;
        if (const AVDictionaryEntry* language = av().av_dict_get(source.metadata, "language", nullptr, 0))
            av().av_dict_set(&target_->metadata, language->key, language->value, 0);
    }

    void write(AVPacket& packet) {
        if (!encoder_) return muxer_.write(packet, source_.time_base, *target_);
        // A recording of a broadcast may start in the middle of a packet.
        if (packet.size > 0) decode(&packet, resampler_ == nullptr);
        while (av().av_audio_fifo_size(queue_.get()) >= frame_size()) encode_queued();
    }

    void finish() {
        if (!encoder_) return;
        decode(nullptr, false);
        if (resampler_) queue(nullptr);
        while (av().av_audio_fifo_size(queue_.get()) > 0) encode_queued();
        encode(nullptr);
    }

private:
    void set_up_encoder() {
        decoder_ = open_decoder(source_, muxer_.log);
        const AVCodec* codec = av().avcodec_find_encoder(muxer_.file()->oformat->audio_codec);
        if (codec == nullptr) fail("this FFmpeg has no encoder for the sound of {}", muxer_.name());
        encoder_ = muxer_.new_encoder(*codec);
        const EncoderLimits limits(*codec);
        const int rate = decoder_->sample_rate, channels = decoder_->ch_layout.nb_channels;
        encoder_->sample_fmt = limits.sample_formats.at(0);
        encoder_->sample_rate =
            limits.sample_rates.empty() ? rate : std::ranges::min(limits.sample_rates, {}, [&](int each) {
                return std::pair(each < rate, std::abs(each - rate));
            });
        encoder_->time_base = {1, encoder_->sample_rate};
        const bool takes_all =
            limits.channel_layouts.empty() ||
            std::ranges::count(limits.channel_layouts, channels, &AVChannelLayout::nb_channels) > 0;
        av().av_channel_layout_default(&encoder_->ch_layout, takes_all ? channels : 2);
        queue_ = own(av().av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1));
    }

    void decode(const AVPacket* packet, bool may_fail) {
        const auto frame = own(av().av_frame_alloc());
        int status = av().avcodec_send_packet(decoder_.get(), packet);
        while (status >= 0 && (status = av().avcodec_receive_frame(decoder_.get(), frame.get())) >= 0)
            queue(frame.get());
        if (status != AVERROR(EAGAIN) && status != AVERROR_EOF && !may_fail)
            muxer_.log.require(status, "the input's sound is damaged");
    }

    /// The resampler fills gaps in the times with silence, so that what follows stays with its pictures.
    void start_resampler(const AVFrame& frame) {
        SwrContext* resampler = nullptr;
        AVChannelLayout layout = frame.ch_layout;
        if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av().av_channel_layout_default(&layout, layout.nb_channels);
        require(av().swr_alloc_set_opts2(
            &resampler, &encoder_->ch_layout, encoder_->sample_fmt, encoder_->sample_rate, &layout,
            static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr));
        resampler_.reset(resampler);
        require(av().av_opt_set(resampler, "async", "1", 0));
        require(av().swr_init(resampler));
        resampled_kind_ = kind_of(frame);
    }

    static std::array<int, 3> kind_of(const AVFrame& frame) {
        return {frame.format, frame.sample_rate, frame.ch_layout.nb_channels};
    }

    /// With null, it queues what the resampler has held back.
    void queue(const AVFrame* frame) {
        if (frame != nullptr && (!resampler_ || kind_of(*frame) != resampled_kind_)) start_resampler(*frame);
        if (frame != nullptr && frame->best_effort_timestamp != AV_NOPTS_VALUE) {
            const std::int64_t time =
                av().av_rescale_q(frame->best_effort_timestamp, source_.time_base, encoder_->time_base);
            if (!next_time_) next_time_ = time;
            av().swr_next_pts(resampler_.get(), time * frame->sample_rate);
        }
        const int count = frame != nullptr ? frame->nb_samples : 0;
        const auto converted =
            new_frame(std::max(require(av().swr_get_out_samples(resampler_.get(), count)), 1));
        const int made = require(av().swr_convert(
            resampler_.get(), converted->extended_data, converted->nb_samples,
            frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr, count));
        require(
            av().av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(converted->extended_data), made));
    }

    int frame_size() const { return encoder_->frame_size > 0 ? encoder_->frame_size : 1024; }

    AvOwner<AVFrame> new_frame(int samples) {
        auto frame = own(av().av_frame_alloc());
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = encoder_->sample_rate;
        frame->nb_samples = samples;
        require(av().av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout));
        require(av().av_frame_get_buffer(frame.get(), 0));
        return frame;
    }

    void encode_queued() {
        const auto frame = new_frame(std::min(frame_size(), av().av_audio_fifo_size(queue_.get())));
        require(av().av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->extended_data),
                                        frame->nb_samples));
        frame->pts = next_time_.value_or(0);
        next_time_ = frame->pts + frame->nb_samples;
        encode(frame.get());
    }

    void encode(const AVFrame* frame) {
        muxer_.encode(*encoder_, frame,
                      [&](AVPacket& packet) { muxer_.write(packet, encoder_->time_base, *target_); });
    }

    int require(int status) { return muxer_.log.require(status, "the sound cannot be converted"); }

    const AVStream& source_;
    Muxer& muxer_;
    AVStream* target_ = nullptr;
    // The rest is for sound that is encoded anew.
    AvOwner<AVCodecContext> decoder_, encoder_;
    AvOwner<SwrContext> resampler_;
    std::array<int, 3> resampled_kind_{};
    AvOwner<AVAudioFifo> queue_;
    std::optional<std::int64_t> next_time_;
};

Sound::Sound(Demuxer& source, Muxer& target) : source_(source) {
    for (const AVStream* stream : source.streams()) {
        // A broadcast may list a stream that has no packet.
        const AVCodecParameters& sound = *stream->codecpar;
        if (sound.codec_type != AVMEDIA_TYPE_AUDIO || sound.sample_rate == 0 ||
            sound.ch_layout.nb_channels == 0)
            continue;
        try {
            tracks_.emplace(stream->index,
                            std::make_unique<Track>(*stream, target, target.holds(sound.codec_id)));
        } catch (const Error& error) {
            fail("{}; --no-audio, or audio, leaves the sound out", error.what());
        }
    }
}

Sound::~Sound() = default;

void Sound::write_until(double time) {
    for (; !tracks_.empty() && (waiting_ != nullptr || (waiting_ = source_.next()) != nullptr);
         waiting_ = nullptr) {
        const double tick = av_q2d(source_.streams()[waiting_->stream_index]->time_base);
        if (!tracks_.contains(waiting_->stream_index)) continue;
        if (waiting_->dts != AV_NOPTS_VALUE && static_cast<double>(waiting_->dts) * tick >= time) return;
        tracks_.at(waiting_->stream_index)->write(*waiting_);
    }
}

void Sound::finish() {
    for (const auto& [index, track] : tracks_) track->finish();
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
