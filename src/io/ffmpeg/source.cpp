#include "io/ffmpeg/demuxer.hpp"

#include "base/fail.hpp"
#include "io/ffmpeg/pixel_formats.hpp"
#include "io/metadata/metadata.hpp"

#include <cmath>
#include <mutex>

namespace cloom::detail::io::CLOOM_FFMPEG {
namespace {

/// The nearest of the eight turns and mirrors.
int orientation_in(const std::int32_t* matrix) {
    if (matrix == nullptr) return 1;
    const std::int64_t x_to_x = matrix[0], x_to_y = matrix[1], y_to_x = matrix[3], y_to_y = matrix[4];
    if (std::abs(x_to_x) >= std::abs(x_to_y))
        return x_to_x >= 0 ? (y_to_y >= 0 ? 1 : 4) : (y_to_y >= 0 ? 2 : 3);
    return x_to_y > 0 ? (y_to_x > 0 ? 5 : 6) : (y_to_x > 0 ? 8 : 7);
}

/// WebM keeps alpha beside the frames, where only libvpx's decoders look.
const char* preferred_decoder(const AVStream& stream) {
    if (av().av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) == nullptr) return nullptr;
    const AVCodecID id = stream.codecpar->codec_id;
    return id == AV_CODEC_ID_VP8 ? "libvpx" : id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : nullptr;
}

/// 0 unless it could be true. A stream that states no rate may be given that of its clock.
double plausible_rate(AVRational rate) {
    constexpr double fastest = 500;
    return rate.num > 0 && rate.den > 0 && av_q2d(rate) <= fastest ? av_q2d(rate) : 0;
}

Timing timing_of(const std::filesystem::path& path, bool is_interlaced) {
    Demuxer demuxer(path);
    AVStream& stream = demuxer.video();
    const double tick = av_q2d(stream.time_base);
    std::vector<double> times;
    std::int64_t frames = 0;
    while (const AVPacket* packet = demuxer.next()) {
        if (packet->stream_index != stream.index || packet->size == 0 ||
            (packet->flags & AV_PKT_FLAG_DISCARD) != 0)
            continue;
        ++frames;
        if (packet->pts != AV_NOPTS_VALUE) times.push_back(static_cast<double>(packet->pts) * tick);
    }
    const double stated = plausible_rate(av().av_guess_frame_rate(demuxer.file(), &stream, nullptr));
    std::ranges::sort(times);
    if (std::ssize(times) < std::max<std::int64_t>(frames, 2) || times.front() == times.back())
        return {frames, stated > 0 ? stated : usual_rate};
    const double average = static_cast<double>(frames - 1) / (times.back() - times.front());
    const auto is_regular = [&](double rate) {
        return std::ranges::all_of(times, [&](const double& time) {
            return std::abs(time - times.front() - static_cast<double>(&time - times.data()) / rate) <=
                   std::min(std::max(tick, 0.001) * 1.01, 0.25 / rate);
        });
    };
    if (stated > 0 && is_regular(stated)) return {frames, stated};
    // Each field may have a packet of its own.
    if (stated > 0 && is_interlaced && is_regular(2 * stated)) return {frames / 2, stated};
    return {frames, average, is_regular(average)};
}

/// FFmpeg gives every GIF with alpha, and most use transparency only for what stays from frame to frame.
bool is_opaque_gif(const std::filesystem::path& path) {
    AvLog log;
    Demuxer demuxer(path);
    const auto decoder = open_decoder(demuxer.video(), log);
    const auto frame = own(av().av_frame_alloc());
    while (const AVPacket* packet = demuxer.next()) {
        if (av().avcodec_send_packet(decoder.get(), packet) < 0 ||
            av().avcodec_receive_frame(decoder.get(), frame.get()) < 0)
            break;
        if (frame->format != AV_PIX_FMT_BGRA) return false;
        for (std::ptrdiff_t y = 0; y < frame->height; ++y) {
            for (std::ptrdiff_t x = 0; x < frame->width; ++x) {
                if (frame->data[0][y * frame->linesize[0] + 4 * x + 3] != 255) return false;
            }
        }
    }
    return true;
}

class ContainerSource : public FrameSource {
public:
    explicit ContainerSource(const std::filesystem::path& path)
        : demuxer_(path),
          stream_(demuxer_.video()),
          decoder_(open_decoder(stream_, log_, preferred_decoder(stream_))),
          is_opaque_gif_(stream_.codecpar->codec_id == AV_CODEC_ID_GIF && is_opaque_gif(path)) {
        // Only a frame shows for sure how the frames are.
        if (!decode()) fail("it has no frame");
        const AVCodecParameters& stated = *stream_.codecpar;
        facts = {StreamFacts::Kind::container, av().avcodec_get_name(stated.codec_id)};
        facts.path = path;
        facts.fields = fields_of(*frame_);
        if (facts.fields == FieldOrder::progressive && stated.field_order > AV_FIELD_PROGRESSIVE)
            facts.fields = stated.field_order == AV_FIELD_TT || stated.field_order == AV_FIELD_TB
                               ? FieldOrder::top_first
                               : FieldOrder::bottom_first;
        facts.frames = frame_format();
        facts.color = color_tags(either(frame_->colorspace, stated.color_space),
                                 either(frame_->color_primaries, stated.color_primaries),
                                 either(frame_->color_trc, stated.color_trc));
        if (range() != AVCOL_RANGE_UNSPECIFIED)
            facts.color.range = range() == AVCOL_RANGE_JPEG ? "full" : "limited";
        facts.tick = av_q2d(stream_.time_base);
        facts.pixel_aspect =
            av_q2d(av().av_guess_sample_aspect_ratio(demuxer_.file(), &stream_, frame_.get()));
        facts.orientation = orientation_in(display_matrix(stream_));
        facts.chroma_location = frame_->chroma_location;
        facts.rate = plausible_rate(stream_.avg_frame_rate);
        if (facts.rate == 0) facts.rate = timing().average_rate;
    }

    std::optional<double> next() override {
        if (frames_ > 0 && !decode()) return std::nullopt;
        const std::int64_t stamp = frame_->best_effort_timestamp;
        time_ = stamp != AV_NOPTS_VALUE ? static_cast<double>(stamp) * facts.tick
                : frames_ > 0           ? time_ + 1 / facts.rate
                                        : 0;
        ++frames_;
        return time_;
    }

    void read_plane(std::size_t index, const View& target) override {
        read_frame_plane(*frame_, index, target);
    }
    FrameFormat format() const override { return frame_format(); }
    Timing measure() const override { return timing(); }

private:
    /// The codec's word counts, and else the container's.
    static int either(int in_frame, int in_container) {
        return in_frame != AVCOL_SPC_UNSPECIFIED ? in_frame : in_container;
    }

    AVColorRange range() const {
        return frame_->color_range != AVCOL_RANGE_UNSPECIFIED ? frame_->color_range
                                                              : stream_.codecpar->color_range;
    }

    FrameFormat frame_format() const {
        const auto format = static_cast<AVPixelFormat>(frame_->format);
        std::optional<FrameFormat> frames = layout_for(format);
        if (!frames) fail("its frames are {}, which cloom does not read", av().av_get_pix_fmt_name(format));
        frames->size = {frame_->width, frame_->height};
        frames->is_interlaced = facts.fields != FieldOrder::progressive;
        if (frames->channels() < 3 && range() != AVCOL_RANGE_UNSPECIFIED)
            frames->range = range() == AVCOL_RANGE_JPEG ? YuvRange::full : YuvRange::limited;
        return *frames;
    }

    Timing timing() const {
        std::call_once(is_measured_, [&] { timing_ = timing_of(facts.path, facts.frames.is_interlaced); });
        return timing_;
    }

    /// A recording of a broadcast starts anywhere, and nothing before its first key frame can be decoded.
    const AVPacket* next_packet() {
        while (const AVPacket* packet = demuxer_.next()) {
            if (packet->stream_index != stream_.index || packet->size == 0) continue;
            has_key_frame_ = has_key_frame_ || (packet->flags & AV_PKT_FLAG_KEY) != 0;
            if (has_key_frame_ || !demuxer_.is_broadcast()) return packet;
        }
        return nullptr;
    }

    [[noreturn]] void stop(const std::string& cause) const {
        fail("{} after {} whole frame{}", cause, frames_, frames_ == 1 ? "" : "s");
    }

    bool decode() {
        int status = av().avcodec_receive_frame(decoder_.get(), frame_.get());
        while (status == AVERROR(EAGAIN)) {
            status = av().avcodec_send_packet(decoder_.get(), next_packet());
            if (status >= 0) status = av().avcodec_receive_frame(decoder_.get(), frame_.get());
        }
        const bool is_sound = !log_.has_concealed() &&
                              (status == AVERROR_EOF || (status >= 0 && frame_->decode_error_flags == 0 &&
                                                         (frame_->flags & AV_FRAME_FLAG_CORRUPT) == 0));
        if (is_opaque_gif_) frame_->format = AV_PIX_FMT_BGR0;
        if (is_sound && status >= 0) return true;
        if (!demuxer_.damage().empty()) stop(demuxer_.damage());
        if (status == AVERROR_PATCHWELCOME) log_.require(status, "FFmpeg does not decode this kind of video");
        if (!is_sound) stop("it is damaged");
        return false;
    }

    AvLog log_;
    Demuxer demuxer_;
    AVStream& stream_;
    AvOwner<AVCodecContext> decoder_;
    bool is_opaque_gif_;
    AvOwner<AVFrame> frame_ = own(av().av_frame_alloc());
    bool has_key_frame_ = false;
    std::int64_t frames_ = 0;
    double time_ = 0;
    mutable std::once_flag is_measured_;
    mutable Timing timing_;
};

}  // namespace

std::unique_ptr<FrameSource> open_container_source(const std::filesystem::path& path) {
    return std::make_unique<ContainerSource>(path);
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
