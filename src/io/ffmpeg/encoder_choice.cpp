#include "io/ffmpeg/encoder_choice.hpp"

#include "base/fail.hpp"
#include "io/ffmpeg/pixel_formats.hpp"

#include <cmath>

namespace cloom::detail::io::CLOOM_FFMPEG {
namespace {

const AVCodec* find_encoder(const std::string& name) {
    // Of the encoders for ProRes, this one has alpha and fields.
    if (const AVCodec* encoder =
            av().avcodec_find_encoder_by_name(name == "prores" ? "prores_ks" : name.c_str()))
        return encoder;
    const AVCodecDescriptor* codec = av().avcodec_descriptor_get_by_name(name.c_str());
    return codec != nullptr ? av().avcodec_find_encoder(codec->id) : nullptr;
}

bool is_lossless(AVCodecID codec) {
    return (av().avcodec_descriptor_get(codec)->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) ==
           AV_CODEC_PROP_LOSSLESS;
}

bool states_colours(AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9 ||
           codec == AV_CODEC_ID_AV1;
}

class Chooser {
public:
    Chooser(std::string_view muxer, const Content& content, const StreamFacts& source)
        : muxer_(muxer),
          content_(content),
          source_(source),
          bits_(!content.is_deep         ? 8
                : source.frames.bits > 8 ? source.frames.bits
                                         : 16) {}

    /// Empty if the encoder has no samples that will do.
    std::optional<EncoderChoice> best_of(const AVCodec& encoder) const {
        std::vector<AVPixelFormat> formats = EncoderLimits(encoder).pixel_formats;
        std::optional<EncoderChoice> best;
        for (const AVPixelFormat format : formats) {
            if (!is_writable(format)) continue;
            EncoderChoice choice{&encoder, format, *layout_for(format)};
            FrameFormat& frames = choice.frames;
            if (frames.has_alpha() != (content_.channels == 4) || (content_.is_deep && frames.bits == 8) ||
                (frames.name == "gray" && content_.channels > 1))
                continue;
            // Players know VP9's alpha with one layout alone.
            if (encoder.id == AV_CODEC_ID_VP9 && frames.has_alpha() && format != AV_PIX_FMT_YUVA420P)
                continue;
            frames.size = content_.size;
            frames.matrix = matrix_for(encoder);
            if (frames.is_yuv() && range_for(encoder) == YuvRange::full) frames.range = YuvRange::full;
            if (!best || cost(choice) < cost(*best)) best = choice;
        }
        return best;
    }

    bool keeps_depth(const EncoderChoice& choice) const { return choice.frames.bits >= bits_; }

private:
    /// Where neither the codec nor the container can state a matrix or a range, players assume one.
    YuvMatrix matrix_for(const AVCodec& encoder) const {
        const bool is_fixed = encoder.id == AV_CODEC_ID_MJPEG || encoder.id == AV_CODEC_ID_VP8;
        const bool is_stated = states_colours(encoder.id) || encoder.id == AV_CODEC_ID_MPEG2VIDEO ||
                               (muxer_ != "avi" && muxer_ != "mpegts");
        if (is_fixed || !is_stated) return YuvMatrix::bt601;
        return source_.frames.is_yuv() || source_.color.primaries != "bt2020" ? source_.frames.matrix
                                                                              : YuvMatrix::bt2020;
    }

    YuvRange range_for(const AVCodec& encoder) const {
        if (encoder.id == AV_CODEC_ID_MJPEG) return YuvRange::full;
        const bool is_stated =
            states_colours(encoder.id) || (is_lossless(encoder.id) && muxer_ == "matroska");
        return source_.frames.is_yuv() && is_stated ? source_.frames.range : YuvRange::limited;
    }

    /// Players lack RGB and gray in a lossy codec, and its encoder cannot halve an odd size.
    std::string best_layout(const AVCodec& encoder) const {
        if (!is_lossless(encoder.id))
            return content_.size.width % 2 != 0 || content_.size.height % 2 != 0 ? "i444"
                                                                                 : source_.planar_format();
        if (content_.channels == 1) return "gray";
        return source_.frames.is_yuv() ? source_.planar_format() : content_.channels == 4 ? "rgba" : "rgb";
    }

    /// What counts most comes first.
    std::array<int, 5> cost(const EncoderChoice& choice) const {
        const FrameFormat& frames = choice.frames;
        const FrameFormat best{best_layout(*choice.encoder)};
        const auto halvings = [](const FrameFormat& each) {
            return each.is_yuv() ? each.chroma_shift().width + each.chroma_shift().height : 0;
        };
        const int coarser = halvings(frames) - halvings(best);
        return {frames.is_yuv() != best.is_yuv() ? 1 : 0, std::max(bits_ - frames.bits, 0),
                frames.name == best.name ? 0
                : coarser > 0            ? 3 + coarser
                                         : 1 - coarser,
                frames.bits - bits_, frames.is_yuv() && frames.range != range_for(*choice.encoder) ? 1 : 0};
    }

    std::string_view muxer_;
    const Content& content_;
    const StreamFacts& source_;
    int bits_;
};

[[noreturn]] void refuse_content(const Muxer& muxer, const Content& content,
                                 const VideoWriteOptions& options) {
    const std::string holder =
        options.codec.empty() ? fmt::format("the format {}", muxer.name()) : "the codec " + options.codec;
    if (content.channels == 4)
        refuse("{} cannot hold {}alpha; write .mov or .mkv, or end with cvt_color(rgba2rgb)", holder,
               content.is_deep ? "u16 with " : "");
    if (content.is_deep)
        refuse("{} cannot hold u16; write .mov or .mkv, or end with convert(u8), with a scale", holder);
    refuse("this FFmpeg has no encoder for {} that takes cloom's frames", holder);
}

}  // namespace

const AVCodec& video_encoder_named(const std::string& name) {
    const AVCodec* encoder = find_encoder(name);
    if (encoder == nullptr || encoder->type != AVMEDIA_TYPE_VIDEO)
        refuse("this FFmpeg has no video encoder '{}'; 'ffmpeg -encoders' lists those that it has", name);
    return *encoder;
}

EncoderChoice choose_encoder(const Muxer& muxer, const Content& content, const StreamFacts& source,
                             const VideoWriteOptions& options) {
    const Chooser chooser(muxer.name(), content, source);
    const auto best_of = [&](const AVCodec* encoder) {
        return encoder != nullptr && (!options.codec.empty() || muxer.holds(encoder->id))
                   ? chooser.best_of(*encoder)
                   : std::nullopt;
    };
    std::vector<const AVCodec*> encoders{av().avcodec_find_encoder(muxer.file()->oformat->video_codec)};
    const AVCodec* const own_codec =
        source.kind == StreamFacts::Kind::container ? find_encoder(source.format) : nullptr;
    if (!options.codec.empty()) {
        encoders = {&video_encoder_named(options.codec)};
    } else {
        // A master stays one.
        if (own_codec != nullptr && !options.quality &&
            (is_lossless(own_codec->id) || own_codec->id == AV_CODEC_ID_PRORES)) {
            if (const auto choice = best_of(own_codec)) return *choice;
            if (own_codec->id != AV_CODEC_ID_GIF)
                encoders.insert(encoders.begin(), find_encoder(muxer.name() == "mov" ? "png" : "ffv1"));
        }
        for (const char* name : {"h264", "hevc"}) encoders.push_back(find_encoder(name));
        encoders.push_back(find_encoder(muxer.name() == "mov" ? "prores" : "ffv1"));
    }
    std::optional<EncoderChoice> shallow;
    for (const AVCodec* encoder : encoders) {
        const std::optional<EncoderChoice> choice = best_of(encoder);
        if (choice && chooser.keeps_depth(*choice)) return *choice;
        if (!shallow) shallow = choice;
    }
    if (shallow) return *shallow;
    refuse_content(muxer, content, options);
}

void set_quality(AVCodecContext& encoder, std::optional<int> quality) {
    const AVOption* rate_factor = encoder.codec->priv_class != nullptr
                                      ? av().av_opt_find(encoder.priv_data, "crf", nullptr, 0, 0)
                                      : nullptr;
    if (rate_factor != nullptr) {
        // VP9 and AV1 count to 63, and H.264 and H.265 to 51. A quality of 73 gives the default of x264.
        const double worst = rate_factor->max == 63 ? 63 : 51;
        if (quality)
            av().av_opt_set(encoder.priv_data, "crf",
                            std::to_string(std::lround(worst * (1 - 0.0075 * *quality))).c_str(), 0);
        if (quality)
            encoder.bit_rate =
                encoder.codec_id == AV_CODEC_ID_VP8 ? std::int64_t{encoder.width} * encoder.height * 30 : 0;
        return;
    }
    // FFmpeg's default for MPEG's older codecs is 200 kbit/s at any size, which ruins a picture.
    const bool needs_default = encoder.codec_id == AV_CODEC_ID_MPEG4 ||
                               encoder.codec_id == AV_CODEC_ID_MPEG2VIDEO ||
                               encoder.codec_id == AV_CODEC_ID_MJPEG;
    if (is_lossless(encoder.codec_id) || !(quality || needs_default)) return;
    constexpr int usual_quality = 93, coarsest_quantiser = 31;
    encoder.flags |= AV_CODEC_FLAG_QSCALE;
    encoder.global_quality =
        FF_QP2LAMBDA * (100 + (coarsest_quantiser - 1) * (100 - quality.value_or(usual_quality))) / 100;
}

}  // namespace cloom::detail::io::CLOOM_FFMPEG
